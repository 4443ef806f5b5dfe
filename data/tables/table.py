"""A table in memory, the same whether it came from CSV or Parquet."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from data.tables.errors import CellError, TableError

T = TypeVar("T")

Cell = str | tuple[str, ...]
"""Text, empty when there is no value, or the items of a Parquet list."""


@dataclass(frozen=True, slots=True)
class Layout:
    """The columns that one kind of table has."""

    kind: str
    required: tuple[str, ...]
    optional: tuple[str, ...]
    aliases: Mapping[str, str]

    def find(self, header: Sequence[str]) -> dict[str, list[int]]:
        """Where each known column stands. An alias counts only when the proper name is absent."""
        by_plain_name = {plain_name(name): name for name in self.required + self.optional}
        proper: dict[str, list[int]] = {}
        aliased: dict[str, list[int]] = {}
        for position, heading in enumerate(map(plain_name, header)):
            if heading in by_plain_name:
                proper.setdefault(by_plain_name[heading], []).append(position)
            elif heading in self.aliases:
                aliased.setdefault(self.aliases[heading], []).append(position)
        return aliased | proper

    def count_required(self, header: Sequence[str]) -> int:
        return len(self.find(header).keys() & self.required)

    def positions(self, header: Sequence[str], path: Path) -> dict[str, int]:
        found = self.find(header)
        if missing := [name for name in self.required if name not in found]:
            raise TableError(
                f"{path} has no {' or '.join(missing)} column; "
                f"a {self.kind} table needs a header row with {', '.join(self.required)}."
            )
        for name, positions in found.items():
            if len(positions) > 1:
                raise TableError(f"{path} has more than one {name} column; remove or rename the extra one.")
        return {name: positions[0] for name, positions in found.items()}


def plain_name(text: str) -> str:
    """The same for "Anime ID", "anime_id" and "animeId"."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


@dataclass(frozen=True, slots=True)
class Column:
    """Each distinct cell once, so that millions of rows cost only thousands of parses."""

    heading: str
    cells: Sequence[Cell]
    codes: NDArray[np.int32]  # for each row, the position of its cell


@dataclass(frozen=True, slots=True)
class Table:
    """Unparsed columns under their proper names. A column that the file lacks reads as empty cells."""

    path: Path
    columns: Mapping[str, Column]
    row_numbers: NDArray[np.int32]  # as a spreadsheet shows them

    def __len__(self) -> int:
        return len(self.row_numbers)

    def heading(self, name: str) -> str | None:
        """The plain name under which the file has this column."""
        return plain_name(self.columns[name].heading) if name in self.columns else None

    def texts(self, name: str) -> Iterable[str]:
        """The distinct cells of a column, for parsers that take their spelling from all of it."""
        return (cell for cell in self._column(name).cells if isinstance(cell, str))

    def values(self, name: str, parse: Callable[[str], T]) -> list[T]:
        return self.lists(name, _single(parse))

    def lists(self, name: str, parse: Callable[[Cell], T]) -> list[T]:
        """Like `values`, for a column whose cells may hold several items."""
        parsed = self._parse(name, parse)
        return [parsed[code] for code in self._column(name).codes.tolist()]

    def array(self, name: str, parse: Callable[[str], float], dtype: DTypeLike) -> NDArray[Any]:
        return np.array(self._parse(name, _single(parse)), dtype)[self._column(name).codes]

    def error(self, row: int, problem: str) -> TableError:
        return TableError(f"{self.path}, row {self.row_numbers[row]}: {problem}.")

    def _column(self, name: str) -> Column:
        return self.columns.get(name) or Column(name, [""], np.zeros(len(self), np.int32))

    def _parse(self, name: str, parse: Callable[[Cell], T]) -> list[T]:
        column, parsed = self._column(name), []
        for code, cell in enumerate(column.cells):
            try:
                parsed.append(parse(cell))
            except CellError as error:
                shown = f"{reprlib.repr(cell)} " if cell else ""
                row = int(np.argmax(column.codes == code))
                raise self.error(row, f"{column.heading.strip()} {shown}{error}") from None
        return parsed


def _single(parse: Callable[[str], T]) -> Callable[[Cell], T]:
    def parse_single(cell: Cell) -> T:
        if not isinstance(cell, str):
            raise CellError("is a list, where one value belongs")
        return parse(cell.replace("\0", "").strip())

    return parse_single
