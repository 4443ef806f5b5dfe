"""Saves the page of plots."""

from pathlib import Path

from bot.cli.stored import read_stored
from bot.cli.terminal import say
from bot.report.page import draw_report
from data.atomic import replacing
from data.clock import system_clock


def write_report(path: Path) -> None:
    with replacing(path) as draft:
        stored = read_stored()
        draft.write_text(draw_report(stored.titles, stored.lists, system_clock().date()), encoding="utf-8")
    say(f"Saved {path}; open it in a browser.")
