"""The table of links between titles."""

from collections.abc import Sequence
from pathlib import Path

from data.tables.cells import one_of, required
from data.tables.files import read_table, write_table
from data.tables.numbers import anime_ids
from data.tables.table import Layout
from data.titles import RELATION_ALIASES, RELATIONS, Relation

LAYOUT = Layout("relations", ("anime_id", "related_id", "relation"), (), {"relationtype": "relation"})


def read_relations(path: Path) -> list[Relation]:
    table = read_table(path, LAYOUT)
    kinds = table.values("relation", required(one_of({kind: kind for kind in RELATIONS}, RELATION_ALIASES)))
    ends = (anime_ids(table, name).tolist() for name in ("anime_id", "related_id"))
    return list(dict.fromkeys(map(Relation, *ends, kinds)))


def write_relations(relations: Sequence[Relation], path: Path) -> None:
    write_table({name: [getattr(relation, name) for relation in relations] for name in LAYOUT.required}, path)
