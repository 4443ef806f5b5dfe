"""Saves the page of plots."""

from pathlib import Path

from bot.cli.stored import read_stored
from bot.cli.terminal import say
from bot.report.page import draw_report
from data.atomic import replacing
from data.clock import system_clock
from data.errors import InputError


def write_report(path: Path) -> None:
    # FILE is easily mistaken for the table to report on.
    if path.is_file() and path.stat().st_size and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path} would be overwritten; name the page to write, such as report.html.")
    with replacing(path) as draft:
        stored = read_stored()
        draft.write_text(draw_report(stored.titles, stored.lists, system_clock().date()), encoding="utf-8")
    say(f"Saved {path}; open it in a browser.")
