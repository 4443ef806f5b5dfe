import sys

import pytest
from rich.cells import cell_len

from bot.cli.picks import say_picks
from data.picks import Pick, Ranking
from data.titles import Title

LONG = "[Oshi no Ko] :smile: [bold]" + " ".join(["推しの子 very long"] * 20)
TITLES = {1: Title(1, LONG), 2: Title(2, "Evil\x1b]0;x\x07\u202e\nline")}


def shown(capsys, names, loosen=None):
    because = ((2,),) * len(names)
    pick = Pick(1, tuple(5 + n / 10 for n in range(len(names))), because, planned_by=(0,))
    say_picks(Ranking((pick,), loosen), names, TITLES, as_json=False)
    return capsys.readouterr()


def test_a_pipe_gets_whole_titles_as_plain_text(capsys):
    text = shown(capsys, ["[red]Ann", "Bo"]).out
    assert LONG in text
    assert "Planned by [red]Ann" in text
    assert "[red]Ann and Bo liked Evil" in text
    assert all(line.isprintable() and line == line.rstrip() for line in text.splitlines())


@pytest.mark.parametrize("size", [1, 5, 25])
def test_a_terminal_gets_a_table_that_fits(capsys, monkeypatch, size):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TERM", "dumb")
    table = shown(capsys, [f"sixteen_letter{n:02}" for n in range(size)]).out.splitlines()[2:]
    assert max(map(cell_len, table)) <= 80
    assert any("https://myanimelist.net/anime/1" in line for line in table)


def test_a_large_group_gets_the_average_and_the_lowest(capsys):
    header, _, row, *_ = shown(capsys, list("abcdefg")).out.splitlines()[2:]
    assert header.split() == ["#", "Average", "Lowest", "Title"]
    assert row.split()[:3] == ["1", "5.3", "5.0"]


def test_names_the_flag_to_loosen(capsys):
    assert "--max-hours" in shown(capsys, ["Ann"], "max_hours").err
