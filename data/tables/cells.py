"""Text, lists and named values in cells: how they are written, and the spellings that are read."""

import ast
import json
import math
import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping
from typing import TypeVar

from data.tables.errors import CellError
from data.tables.table import Cell, plain_name

T = TypeVar("T")

# What scripts and databases write for no value, and what people type for it too.
NULL_WORDS = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None", "\\N"})
UNKNOWN_WORDS = frozenset(
    {"", "-", "–", "—", "?", "unknown", "not available", "nat", *(word.lower() for word in NULL_WORDS)}
)
FORMULA_STARTS = tuple("=+-@＝＋－＠")
QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\"""")
QUOTED_LIST = re.compile(rf"\[(?:[\s,]|{QUOTED.pattern})*+\]")


def as_cell(value: object) -> str:
    """The text that reads back as this value, and that no spreadsheet runs as a formula."""
    if value is None or value == () or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, tuple):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        return f"'{value}" if _needs_guard(value) else value
    return str(value)


def _needs_guard(text: str) -> bool:
    # Apostrophes are looked past, so that a title which itself begins with '= is told from a guarded =.
    bare = text.lstrip("'").strip()
    return bare.startswith(FORMULA_STARTS) or bare in NULL_WORDS


def unguarded(cell: str) -> str:
    return cell[1:].strip() if cell.startswith("'") and _needs_guard(cell) else cell


def is_unknown(cell: str) -> bool:
    return unguarded(cell).lower() in UNKNOWN_WORDS


def optional_text(cell: str) -> str | None:
    return None if cell in NULL_WORDS else required_text(cell) if cell else None


def required_text(cell: str) -> str:
    if not cell:
        raise CellError("is empty")
    return _tidy(unguarded(cell))


def required(parse: Callable[[str], T | None]) -> Callable[[str], T]:
    def parse_required(cell: str) -> T:
        value = parse(cell)
        if value is None:
            raise CellError("is no value, and this column needs one" if cell else "is empty")
        return value

    return parse_required


def one_of(values: Mapping[str, T], aliases: Mapping[str, T] = {}) -> Callable[[str], T | None]:
    """A parser for named values, in any letter case and with any spacing."""
    by_plain_name = {plain_name(name): value for name, value in {**aliases, **values}.items()}

    def parse(cell: str) -> T | None:
        if is_unknown(cell):
            return None
        if (value := by_plain_name.get(plain_name(cell.removesuffix(".0")))) is None:
            raise CellError(f"is not one of {', '.join(values)}")
        return value

    return parse


def items(cell: Cell) -> tuple[str, ...]:
    """Reads JSON, Python's and numpy's spellings of a list, or names split by | or ; or else by commas."""
    found = _split(cell.strip()) if isinstance(cell, str) else cell
    return tuple(dict.fromkeys(filter(None, map(_tidy, found))))


def _split(cell: str) -> list[str]:
    if is_unknown(cell):
        return []
    if not QUOTED_LIST.fullmatch(cell):
        return re.split("[|;]" if re.search("[|;]", cell) else ",", unguarded(cell))
    try:
        found = [_unquoted(item) for item in QUOTED.findall(cell)]
        "".join(found).encode()  # half of a surrogate pair could not be stored
    except (ValueError, SyntaxError):
        raise CellError("is a list with a broken backslash escape") from None
    return found


def _unquoted(item: str) -> str:
    try:
        return str(json.loads(item))
    except ValueError:
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(item))


def _tidy(text: str) -> str:
    """Text that looks the same compares the same."""
    return unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ").strip()
