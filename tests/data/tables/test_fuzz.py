"""Whatever a file holds, a reader gives sound values or a TableError."""

import csv
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.tables import catalog, lists, relations
from data.tables.errors import TableError
from data.titles import RELATIONS

GOOD = {
    "anime_id": "1",
    "title": "A",
    "user": "1",
    "score": "8",
    "status": "completed",
    "fetched_on": "2018-12-01",
    "related_id": "2",
    "relation": "sequel",
}
COLUMNS = sorted({*GOOD, *catalog.COLUMNS})
PIECES = [
    *"0123456789.,-/:eE '\"[]\\\n\0",
    "1e999",
    "\\ud800",
    "\\N{",
    "２",
    "²",
    "nan",
    "Apr",
    "0000",
    "2018",
]
cells = st.text(max_size=10) | st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
values = st.one_of(
    cells,
    st.none(),
    st.booleans(),
    st.floats(),
    st.integers(-(2**63), 2**63 - 1),
    st.binary(max_size=4),
    st.dates(),
    st.datetimes(),
    st.lists(cells, max_size=2),
    st.fixed_dictionaries({"a": cells}),
)
splices = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8)), max_size=3)


def as_csv(row):
    text = io.StringIO()
    csv.writer(text).writerows([row.keys(), row.values()])
    return text.getvalue().encode()


def as_parquet(row):
    stream = io.BytesIO()
    pq.write_table(pa.Table.from_pylist([row]), stream)
    return stream.getvalue()


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "table"

    def read(reader):
        try:
            return reader(path)
        except TableError as error:
            message = str(error)
        assert str(path) in message
        assert message.isprintable()
        return []

    def check(content):
        path.write_bytes(content)
        for title in read(catalog.read_catalog):
            assert 0 < title.anime_id < 2**31
            assert title.title.encode()
            assert title.score is None or 0 < title.score <= 10
        for each in read(lists.read_lists):
            assert all(score == 0 or 1 <= score <= 10 for _, score, _ in each.anime_list.entries())
        for relation in read(relations.read_relations):
            assert relation.relation in RELATIONS

    return check


@given(st.sampled_from(COLUMNS), cells)
def test_any_csv_cell(check, column, cell):
    check(as_csv(GOOD | {column: cell}))


@given(st.sampled_from(COLUMNS), values)
def test_any_parquet_value(check, column, value):
    check(as_parquet(GOOD | {column: value}))


@given(st.sampled_from([as_csv, as_parquet]), splices)
def test_damaged_files(check, save, splices):
    content = bytearray(save(GOOD))
    for share, length, replacement in splices:
        start = int(share * len(content))
        content[start : start + length] = replacement
    check(content)
