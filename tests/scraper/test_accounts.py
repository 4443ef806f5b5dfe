import pytest

from scraper.accounts import Account, Site, parse_account
from scraper.errors import AccountNameError


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        (" Ann ", "Ann"),
        ("-a_", "-a_"),
        ("007", "007"),
        ("a" * 16, "a" * 16),
        ("MAL:Ann", "Ann"),
        ("https://myanimelist.net/profile/cy", "cy"),
        ("<https://myanimelist.net/profile/cy/>", "cy"),
        ("HTTP://WWW.MyAnimeList.net/animelist/Cy?status=2#top", "Cy"),
        ("myanimelist.net/animelist/Cy&status=2", "Cy"),
        ("AniList:Ann", "anilist:Ann"),
        ("anilist:" + "a" * 20, "anilist:" + "a" * 20),
        ("https://anilist.co/user/Ann/animelist/Completed", "anilist:Ann"),
    ],
)
def test_the_ways_people_write_an_account(text, meant):
    assert str(parse_account(text)) == meant
    assert parse_account(meant) == parse_account(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a",
        "a" * 17,
        "anilist:" + "a" * 21,
        "anilist:",
        "@me",
        "..",
        "ann?x=1",
        "an\nn",
        "änn",
        "https://myanimelist.net/anime/1",
        "https://myanimelist.net/profile/..%2f",
        "https://myanimelist.net.example/profile/ann",
        "https://example.org/myanimelist.net/profile/ann",
        "\x1b[2J" + "x" * 5000,
    ],
)
def test_anything_else_is_refused_in_one_short_line(text):
    with pytest.raises(AccountNameError) as caught:
        parse_account(text)
    assert str(caught.value).isprintable()
    assert len(str(caught.value)) < 200


def test_letter_case_is_ignored_but_the_site_is_not():
    assert len({Account(Site.MAL, "Ann"), Account(Site.MAL, "aNN"), Account(Site.ANILIST, "Ann")}) == 2
