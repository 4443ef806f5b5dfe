import pytest

from data.sample.load import sample_relations
from data.tables.errors import TableError
from data.tables.relations import read_relations, write_relations
from data.titles import Relation


def test_reads_mals_wording_and_drops_repeats(tmp_path):
    path = tmp_path / "relations.csv"
    path.write_text("anime_id,related_id,relation\n1,5,Side Story\n5,1,parent_story\n5,1,PARENT\n")
    assert read_relations(path) == [Relation(1, 5, "side_story"), Relation(5, 1, "parent")]


def test_names_an_unknown_relation(tmp_path):
    path = tmp_path / "relations.csv"
    path.write_text("anime_id,related_id,relation\n1,5,cousin\n")
    with pytest.raises(TableError, match="row 2: relation 'cousin' is not one of sequel"):
        read_relations(path)


@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_round_trip(tmp_path, name):
    write_relations(sample_relations(), tmp_path / name)
    assert read_relations(tmp_path / name) == sample_relations()
