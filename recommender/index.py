"""A catalogue made ready for one model. Building takes seconds; loading the result takes milliseconds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from data.titles import Relation, Title
from recommender.catalog import Catalog, build_catalog, in_catalog_order
from recommender.model.arrays import load_record, save_record
from recommender.model.model import Model
from recommender.model.shelf import Shelf, build_facets, build_shelf
from recommender.model.standing import Standing


@dataclass(frozen=True, eq=False)
class Index:
    """What the rules read, and what the model reads."""

    catalog: Catalog
    shelf: Shelf


def build_index(titles: Sequence[Title], relations: Sequence[Relation], model: Model) -> Index:
    titles, crowd = in_catalog_order(titles), model.starter.crowd
    catalog = build_catalog(titles, relations, model.starter.lineage, aired_ids=crowd.known.ids)
    standing = Standing.of(catalog)
    described = crowd.content.embed(crowd.content.vocabulary.read(titles))
    facets = build_facets(titles, catalog, standing)
    return Index(catalog, build_shelf(catalog, standing, facets, described, crowd))


def save_index(index: Index, path: Path) -> None:
    save_record(index, path, compressed=False)


def load_index(path: Path) -> Index:
    return load_record(Index, path)
