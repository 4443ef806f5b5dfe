"""How a table can be wrong."""

from data.errors import InputError


class TableError(InputError):
    """A file cannot be read as the table that was asked for."""


class CellError(ValueError):
    """One cell is wrong. The message ends a sentence that begins with the cell's place and value."""
