"""Numbers as spreadsheets spell them in different countries."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
from numpy.typing import NDArray

from data.limits import LARGEST_NUMBER
from data.tables.cells import is_unknown, required, unguarded
from data.tables.errors import CellError
from data.tables.table import Table

GROUPED = re.compile(r"[1-9][0-9]{0,2}([,. '’])[0-9]{3}(?:\1[0-9]{3})*")
THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}([,.])000")
DECIMAL = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?")


def decimal(cell: str, low: float, high: float) -> float | None:
    """No such column reaches a thousand, so a comma is always the decimal mark."""
    if is_unknown(cell):
        return None
    text = _tidy(cell)
    if not DECIMAL.fullmatch(text):
        raise CellError("is not a number")
    return _within(float(text.replace(",", ".")), low, high)


def whole_numbers(
    column: Iterable[str], low: int = 0, high: int = LARGEST_NUMBER
) -> Callable[[str], int | None]:
    """A parser for a column, whose other cells show whether 12.000 is twelve or twelve thousand."""
    grouping_marks = {
        match[1]
        for text in map(_tidy, column)
        if (match := GROUPED.fullmatch(text)) and not THOUSANDS_OR_DECIMALS.fullmatch(text)
    }

    def parse(cell: str) -> int | None:
        if is_unknown(cell):
            return None
        text = _tidy(cell)
        if (unclear := THOUSANDS_OR_DECIMALS.fullmatch(text)) and unclear[1] not in grouping_marks:
            raise CellError("could be thousands or decimals; write it as plain digits")
        if grouped := GROUPED.fullmatch(text):
            text = text.replace(grouped[1], "")
        if re.fullmatch(r"[0-9.,]+E\+?[0-9]+", text):
            raise CellError("may have been rounded by a spreadsheet; write it as plain digits")
        value = decimal(text, low, high)
        if value is None or not value.is_integer():
            raise CellError("is not a whole number")
        return int(value)

    return parse


def anime_ids(table: Table, name: str) -> NDArray[np.int32]:
    return table.array(name, required(whole_numbers(table.texts(name), low=1)), np.int32)


def _tidy(cell: str) -> str:
    """Full-width digits, the minus sign and no-break spaces become their plain forms."""
    return unicodedata.normalize("NFKC", unguarded(cell)).replace("−", "-").strip()


def _within(value: float, low: float, high: float) -> float:
    if not low <= value <= high:
        raise CellError(f"is not between {low} and {high}")
    return value
