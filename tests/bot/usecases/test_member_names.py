import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.usecases.member_names import Person, parse_member, parse_members
from data.errors import InputError


@pytest.mark.parametrize(
    ("typed", "members"),
    [
        ("Ann,  BOB https://myanimelist.net/profile/cy ann", ["Ann", "BOB", "cy"]),
        ("<@1><@!1><@2>ann", ["<@1>", "<@2>", "ann"]),
        ("ann;bob\ncy\N{NO-BREAK SPACE}dee，eli,", ["ann", "bob", "cy", "dee", "eli"]),
        ("AniList: ann <https://anilist.co/user/Ann/> MyAnimeList: ann", ["anilist:ann", "ann"]),
        ("ann, bob AND cy & mal:and", ["ann", "bob", "cy", "and"]),
        ("12345 -dash-", ["12345", "-dash-"]),
        ('["ann", “bob”] (myanimelist.net/animelist/cy?status=2) / `dee`.', ["ann", "bob", "cy", "dee"]),
        ("\u2068ann\u2069 b\u200bob ｃｙ", ["ann", "bob", "cy"]),
    ],
)
def test_members_as_people_type_them(typed, members):
    assert [str(member) for member in parse_members(typed)] == members


def test_me_is_the_caller_and_not_a_stranger_of_that_name():
    assert [str(member) for member in parse_members("Me and <@1> mal:me", Person(1))] == ["<@1>", "me"]


pieces = st.sampled_from(["<@", "<@!", "<#", ">", "9" * 19, "12", "ann", "anilist:", ",", " ", "@", "/", "٣"])


@given(st.lists(pieces | st.text(max_size=3), max_size=8).map("".join))
def test_any_text_gives_members_that_read_back_or_a_named_error(typed):
    try:
        members = parse_members(typed)
    except InputError:
        return
    assert [parse_member(str(member)) for member in members] == members
