"""The shipped starter on the bundled sample, and one title that it never met."""

from dataclasses import replace

from hypothesis import strategies as st

from data.lists import AnimeList, Status
from data.sample.load import sample_relations, sample_titles
from recommender.index import build_index
from recommender.model.files import load_model
from recommender.model.reading import Reading

TITLES, MODEL = list(sample_titles()), load_model()
CROWD, NEW, ABSENT = MODEL.starter.crowd, 800_000, 999_999
INDEX = build_index([*TITLES, replace(TITLES[0], anime_id=NEW, title="Mirai")], sample_relations(), MODEL)
BEBOP, CHAMPLOO = 1, 205

entries = st.lists(
    st.tuples(st.sampled_from([one.anime_id for one in TITLES]), st.integers(0, 10), st.sampled_from(Status)),
    max_size=40,
)


def read(*entries):
    return Reading.of(AnimeList.of(entries), INDEX.catalog, INDEX.shelf, CROWD)
