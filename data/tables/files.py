"""Opens and saves a table in whichever format it has. pyarrow, a heavy import, loads only for Parquet."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from data.atomic import check_destination, replacing
from data.tables.csv_file import read_csv, write_csv
from data.tables.errors import TableError
from data.tables.table import Layout, Table

PARQUET_MAGIC = b"PAR1"


def read_table(path: Path, layout: Layout) -> Table:
    table = _read(path, layout)
    if not len(table):
        raise TableError(f"{path} has a header but no rows.")
    return table


def _read(path: Path, layout: Layout) -> Table:
    try:
        with path.open("rb") as file:
            is_parquet = file.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC
            if not file.seekable():
                raise TableError(f"{path} is a pipe; save the table to a file first.")
        if is_parquet:
            from data.tables.parquet_file import read_parquet

            return read_parquet(path, layout)
        return read_csv(path, layout)
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from None


def write_table(columns: Mapping[str, Sequence[object]], path: Path) -> None:
    check_table_destination(path)
    with replacing(path) as draft:
        if path.suffix.lower() == ".csv":
            write_csv(columns, draft)
        else:
            from data.tables.parquet_file import write_parquet

            write_parquet(columns, draft)


def check_table_destination(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise TableError(f"Cannot tell which format {path} should have; end its name in .csv or .parquet.")
    check_destination(path)
