"""The benchmarks' own arithmetic and inputs. Nothing here is timed against a target."""

import sys

import pytest

from benchmarks import figures, probed_bot
from benchmarks.__main__ import main
from benchmarks.tables import LIST_SIZES, Tables, export_of
from scraper.exports import read_export
from tests.real_data import SHARED, needs_real_data


def test_missing_tables_are_named(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["benchmarks", "--tables", str(tmp_path)])
    with pytest.raises(SystemExit, match="2"):
        main()
    assert "lacks catalog.parquet" in capsys.readouterr().err


def test_a_slow_tail_is_a_miss_whatever_the_median(capsys):
    figures.tail_at_most("Turn", [0.001] * 90 + [0.05] * 10, 0.02)
    assert "50.0 ms (at most 20.0 ms: MISSED)" in capsys.readouterr().out


def test_stalls_before_the_run_are_left_out():
    log = "Stalled 0.3000 s until 9.0000\nConnected.\nStalled 0.0200 s until 11.0000\n"
    assert probed_bot.stalls(log, since=10) == [0.02]


@needs_real_data
def test_lists_have_the_length_that_the_figures_claim():
    tables = Tables(SHARED / "data")
    for size in LIST_SIZES:
        assert [len(read_export(export_of(each))) for each in tables.lists_of(size, 2)] == [size, size]
