from datetime import date

import pytest
from bs4 import BeautifulSoup

from bot.report.page import draw_report
from data.lists import AnimeList, Status, TrainingList
from data.titles import Title

TODAY = date(2027, 1, 2)
# Each score is exactly 5 + log10(members) / 2, from 5.5 to 8.
TITLES = [
    Title(n, f"Show {n}", score=5 + (1 + n % 6) / 2, members=10 ** (1 + n % 6), episodes=12, year=2000 + n)
    for n in range(1, 13)
]
LONG = Title(20, "<script>alert(1)</script> & $x^$", score=9, episodes=200)
ADULT = Title(21, "Adult", score=9, nsfw=True)


def sections(titles, people):
    lists = [TrainingList(AnimeList.of(entries), TODAY) for entries in people]
    page = BeautifulSoup(draw_report(titles, lists, TODAY), "lxml")
    assert not page.select("script, link, a")
    assert all(image["src"].startswith("data:image/png") for image in page.select("img"))
    return page.select("section")


def test_each_plot_has_a_true_sentence():
    generous = [(title.anime_id, title.score + 1, Status.COMPLETED) for title in TITLES]
    people = [[*generous, (20, 0, Status.DROPPED)]] * 5 + [[*generous, (20, 0, Status.WATCHING)]] * 15
    people += [[(20, 0, Status.COMPLETED)]] * 5 + [generous] * 20
    parts = sections([*TITLES, LONG, ADULT], people)
    assert all(part.img for part in parts)
    scores, scale, audience, drops, site, thin = (part.p.text for part in parts)
    assert "14 scored titles" in scores
    assert "Of 40 people" in scale
    assert "100% use 4 to 10" in scale
    assert "0.50 higher (correlation 1.000" in audience
    assert "highest for over 100 (25.0%)" in drops  # lists of completed titles alone do not count
    assert "12 titles" in site
    assert "1.00 above the site" in site
    assert "Of 7 titles scored above average, 1 (14%)" in thin
    assert [cell.text for cell in parts[-1].select("td")] == [LONG.title, "9.00", "25"]


@pytest.mark.parametrize(
    ("titles", "people", "plots"),
    [
        ([Title(1, "Bare")], [], 0),
        (TITLES, [], 2),
        ([Title(1, "A", score=6), Title(2, "B", score=8)], [[(99, 0, Status.DROPPED)]], 2),
    ],
)
def test_missing_data_is_explained_in_place_of_a_plot(titles, people, plots):
    parts = sections(titles, people)
    assert sum(bool(part.img) for part in parts) == plots
    assert len(parts) == 6
    assert all(part.p.text.endswith(".") and "nan" not in part.p.text for part in parts)
