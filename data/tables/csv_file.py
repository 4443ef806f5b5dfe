"""CSV as spreadsheets and scripts save it."""

import csv
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from data.tables.cells import as_cell
from data.tables.errors import TableError
from data.tables.table import Column, Layout, Table

SEPARATORS = ",;\t|"
HEADER_WITHIN_LINES = 50
# Few enough rows at a time to stay in the processor's cache and out of the garbage collector's way.
ROWS_AT_A_TIME = 256


def read_csv(path: Path, layout: Layout) -> Table:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            top = list(islice(file, HEADER_WITHIN_LINES))
            line, separator, header = _find_header(top, layout)
            positions = layout.positions(header, path)
            body = _Body(path, header, positions, first_row=line + 2)
            body.read(chain(top[line + 1 :], file), separator)
            return body.table()
    except UnicodeDecodeError:
        raise TableError(f'{path} is neither Parquet nor UTF-8 text; save it as "CSV UTF-8".') from None


def write_csv(columns: Mapping[str, Sequence[object]], path: Path) -> None:
    # Without the byte-order mark, Excel garbles Japanese titles.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        writer.writerow(columns)
        writer.writerows(map(as_cell, row) for row in zip(*columns.values(), strict=True))


def _find_header(lines: list[str], layout: Layout) -> tuple[int, str, list[str]]:
    """The first line, and its separator, that names the most of the required columns."""
    candidates = (
        (number, separator, next(_rows([line[: csv.field_size_limit()]], separator), []))
        for number, line in enumerate(lines or [""])
        for separator in SEPARATORS
    )
    return max(candidates, key=lambda candidate: layout.count_required(candidate[2]))


def _rows(lines: Iterable[str], separator: str, *, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


class _Body:
    """Collects the rows under the header."""

    def __init__(self, path: Path, header: list[str], positions: Mapping[str, int], first_row: int) -> None:
        self._path = path
        self._header = header
        self._positions = positions
        self._width = max(position for position, heading in enumerate(header) if heading.strip()) + 1
        self._next_row = first_row
        self._row_numbers = array("i")
        self._codes = {name: array("i") for name in positions}
        self._cells: dict[str, dict[str, int]] = {name: defaultdict(count().__next__) for name in positions}

    def read(self, lines: Iterable[str], separator: str) -> None:
        rows = _rows(lines, separator, strict=True)
        while True:
            chunk: list[list[str]] = []
            try:
                chunk.extend(islice(rows, ROWS_AT_A_TIME))
            except csv.Error as error:
                problem = f"a quotation mark is stray or never closed, or a cell is too long ({error})"
                raise self._error(self._next_row + len(chunk), problem) from None
            if not chunk:
                return
            self._add(chunk)

    def table(self) -> Table:
        columns = {
            name: Column(
                self._header[position], list(self._cells[name]), np.array(self._codes[name], np.int32)
            )
            for name, position in self._positions.items()
        }
        return Table(self._path, columns, np.array(self._row_numbers, np.int32))

    def _add(self, chunk: list[list[str]]) -> None:
        numbers: Sequence[int] = range(self._next_row, self._next_row + len(chunk))
        self._next_row += len(chunk)
        if not all(len(row) == self._width and row[0].isdigit() for row in chunk):
            kept = {n: row for n, row in zip(numbers, chunk, strict=True) if self._holds_data(row, n)}
            numbers, chunk = list(kept), list(kept.values())
        self._row_numbers.extend(numbers)
        for name, position in self._positions.items():
            self._codes[name].extend(map(self._cells[name].__getitem__, map(itemgetter(position), chunk)))

    def _holds_data(self, row: list[str], number: int) -> bool:
        """Empty rows and repeats of the header hold none. A row of another width has lost its columns."""
        if not "".join(row).strip() or row == self._header:
            return False
        if len(row) < self._width or "".join(row[self._width :]).strip():
            raise self._error(
                number,
                f"the header has {self._width} cells but this row has {len(row)}; "
                "complete or remove it, and put quotes around any cell that holds the separator",
            )
        return True

    def _error(self, number: int, problem: str) -> TableError:
        return TableError(f"{self._path}, row {number}: {problem}.")
