"""Answers JSON Lines, one for one and as they come."""

import sys
from collections.abc import Iterator, Mapping
from datetime import date
from pathlib import Path
from typing import BinaryIO

from bot.app import App
from bot.cli.batch_request import read_request, request_id
from bot.cli.picks import picks_as_json
from bot.cli.session import run_in_app
from bot.cli.terminal import say_json
from bot.wording import counted
from data.errors import InputError
from data.titles import Title
from recommender.ranking import Ranker

# Room for the largest group with the longest lists.
MAX_LINE_BYTES = 100_000_000


def answer_standard_input(model: Path | None) -> None:
    """A bad line gets an `error` in place of `picks`, and the lines after it are still answered."""
    ranker, titles, today = run_in_app(_load, model)
    first_problem, bad_lines = "", 0
    for number, line in _lines(sys.stdin.buffer):
        try:
            request = read_request(line)
        except InputError as error:
            say_json({"id": request_id(line), "error": f"Line {number}: {error}"})
            first_problem = first_problem or f"Line {number}: {error}"
            bad_lines += 1
        else:
            ranking = ranker.rank(request.lists, request.filters, today=today, count=request.count)
            say_json({"id": request_id(line), **picks_as_json(ranking, titles)})
    if bad_lines > 1:
        raise InputError(f"{first_problem} ({counted(bad_lines, 'line')} could not be answered.)")
    if bad_lines:
        raise InputError(first_problem)


async def _load(app: App) -> tuple[Ranker, Mapping[int, Title], date]:
    await app.catalog.require_titles()
    ranker = await app.library.ranker()
    titles = {title.anime_id: title for title in await app.catalog.everything() if not title.is_adult}
    return ranker, titles, app.clock().date()


def _lines(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(
                f"Line {number} is longer than {MAX_LINE_BYTES:,} bytes; give one request a line."
            )
        if line.strip():
            yield number, line
