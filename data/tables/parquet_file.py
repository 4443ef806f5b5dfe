"""Parquet, turned into the same cells as CSV so that one set of parsers checks both."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from data.tables.cells import as_cell
from data.tables.errors import TableError
from data.tables.table import Cell, Column, Layout, Table


def read_parquet(path: Path, layout: Layout) -> Table:
    try:
        with path.open("rb") as stream, pq.ParquetFile(stream) as file:
            header = file.schema_arrow.names
            headings = {name: header[position] for name, position in layout.positions(header, path).items()}
            stored = file.read(list(headings.values()))
        stored.validate(full=True)
        rows = np.flatnonzero(np.any([pc.is_valid(cells).to_numpy() for cells in stored.columns], axis=0))
        stored = stored.take(rows)
        columns = {name: _column(heading, stored[heading]) for name, heading in headings.items()}
    except (pa.ArrowException, OSError, ValueError, OverflowError, KeyError):
        raise TableError(f"{path} is a damaged or unfinished Parquet file; copy or save it again.") from None
    return Table(path, columns, (rows + 1).astype(np.int32))


def write_parquet(columns: Mapping[str, Sequence[object]], path: Path) -> None:
    with path.open("wb") as stream:
        pq.write_table(pa.table(columns), stream, compression="zstd")


def _column(heading: str, stored: pa.ChunkedArray) -> Column:
    if pa.types.is_dictionary(stored.type):
        stored = stored.cast(stored.type.value_type)
    if pa.types.is_nested(stored.type) or pa.types.is_null(stored.type):
        distinct, codes = stored, np.arange(len(stored), dtype=np.int32)
    else:
        encoded = stored.combine_chunks().dictionary_encode(null_encoding="encode")
        distinct, codes = encoded.dictionary, encoded.indices.to_numpy()
    return Column(heading, [_cell(value) for value in distinct.to_pylist()], codes)


def _cell(value: object) -> Cell:
    if isinstance(value, list):
        return tuple(str(item) for item in value if item is not None)
    return as_cell(value)
