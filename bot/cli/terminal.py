"""Writing to a terminal or a pipe. Other people's text is never markup or a control sequence."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

# Control characters, and the marks that reorder the text around them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NEVER_WRAP = 1_000_000
_LONGEST_RULE = 80

Line = str | tuple[str, str]
"""Text, or text and a style such as "bold"."""
Cell = str | list[Line]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", re.sub(r"[\t\n\r\u2028\u2029]+", " ", text))


def say(text: str = "") -> None:
    """One line of the result."""
    sys.stdout.write(f"{printable(text)}\n")


def note(text: str) -> None:
    """One line that is no part of the result."""
    sys.stderr.write(f"{printable(text)}\n")


def say_json(value: object) -> None:
    sys.stdout.write(f"{json.dumps(value)}\n")


def say_table(
    header: Sequence[Cell], rows: Iterable[Sequence[Cell]], *, align: str, spaced: bool = False
) -> None:
    """`align` has < or > for each column. In a terminal the last < column wraps; in a pipe nothing does."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    def styled(cell: Cell) -> Text:
        lines = [cell] if isinstance(cell, str) else cell
        parts = [(line, "") if isinstance(line, str) else line for line in lines]
        return Text("\n").join(Text(printable(text), style) for text, style in parts)

    console = Console(width=None if sys.stdout.isatty() else _NEVER_WRAP)
    table = Table(
        box=box.SIMPLE_HEAD, show_header=any(header), show_edge=False, padding=(0, 1, 0, 0), leading=spaced
    )
    for position, (heading, side) in enumerate(zip(header, align, strict=True)):
        wraps = position == align.rfind("<")
        table.add_column(
            styled(heading), justify="left" if side == "<" else "right", no_wrap=not wraps, overflow="fold"
        )
    for row in rows:
        table.add_row(*map(styled, row))
    with console.capture() as drawn:
        console.print(table)
    lines = [line.rstrip() for line in drawn.get().splitlines()]
    # In a pipe, the rule under the header would be as long as the longest title.
    sys.stdout.writelines(f"{line if line.strip('─-+') else line[:_LONGEST_RULE]}\n" for line in lines)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of what is being done, how much is done, and the total. A log gets plain lines."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn()
    logged = set()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", visible=False)

        def report(what: str, done: int, total: int) -> None:
            bar.update(task, description=printable(what), completed=done, total=total, visible=True)
            tenth = total, 10 * done // max(total, 1)
            if not console.is_terminal and tenth not in logged:
                logged.add(tenth)
                note(f"{what}: {done:,} of {total:,}")

        yield report
