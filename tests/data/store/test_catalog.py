from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

import pytest

from data.merging import Source
from data.sample.load import sample_relations, sample_titles
from data.store.catalog import CatalogStore
from data.titles import Relation, Title

NOW = datetime(2027, 1, 10, tzinfo=UTC)
TODAY = NOW.date()


@pytest.fixture
def catalog(db):
    return CatalogStore(db)


def aired(anime_id, **fields):
    return Title(anime_id, "Name", **{"type": "TV", "start_date": "2020-01-01"} | fields)


async def test_titles_and_relations_come_back_as_they_went_in(catalog):
    await catalog.merge_import(sample_titles(), sample_relations(), Source.TABLE, NOW)
    assert await catalog.everything() == sorted(sample_titles(), key=lambda title: title.anime_id)
    assert set(await catalog.relations()) == set(sample_relations())
    first = sample_titles()[0]
    assert await catalog.titles([first.anime_id, 10**9]) == {first.anime_id: first}


async def test_the_revision_moves_only_with_a_change(catalog):
    async def revision_after(title, *relations):
        await catalog.merge_import([title], relations, Source.TABLE, NOW)
        return (await catalog.state()).revision

    link = Relation(1, 2, "sequel")
    first = await revision_after(aired(1))
    assert await revision_after(aired(1)) == first
    linked = await revision_after(aired(1), link)
    assert await revision_after(aired(1), link, link) == linked != first
    assert await revision_after(aired(1, score=7.0)) != linked


async def test_an_import_overrules_neither_figures_nor_relations_from_mal(catalog):
    fetched = aired(1, score=8.0, relations_known=True)
    await catalog.merge_details(fetched, [Relation(1, 2, "prequel")], Source.API, TODAY)
    for _ in range(2):
        table = [aired(1, score=5.0, title_english="English")]
        await catalog.merge_import(table, [Relation(1, 3, "other")], Source.TABLE, NOW)
    assert await catalog.everything() == [aired(1, score=8.0, title_english="English", relations_known=True)]
    assert await catalog.relations() == [Relation(1, 2, "prequel")]


async def test_a_page_without_relations_erases_none(catalog):
    await catalog.merge_import([aired(1)], [Relation(1, 2, "prequel")], Source.TABLE, NOW)
    await catalog.merge_details(aired(1), [], Source.WEBSITE, TODAY)
    assert await catalog.relations() == [Relation(1, 2, "prequel")]


async def test_an_import_ends_the_first_fill_for_good(catalog):
    await catalog.set_loading(True)
    assert await catalog.is_loading()
    await catalog.merge_import([aired(1)], [], Source.TABLE, NOW)
    await catalog.set_loading(True)
    assert not await catalog.is_loading()


async def test_details_go_to_the_likeliest_picks_first(catalog):
    titles = [
        aired(1, members=900, type="Music"),
        aired(2, members=800, start_date="2028"),
        aired(3, members=5),
        aired(4, members=50),
        aired(5, members=999, nsfw=True),
        aired(6, members=999, relations_known=True, age_rating="G - All Ages"),
    ]
    await catalog.merge(titles, Source.WEBSITE)
    assert await catalog.wanting_details(TODAY, 10) == [4, 3, 1, 2]


async def test_details_are_asked_for_again_after_a_failure_or_a_premiere(catalog):
    announced = aired(2, start_date="2027-04-03")
    await catalog.merge([aired(1), announced], Source.WEBSITE)
    await catalog.postpone_details(1, TODAY)
    await catalog.merge_details(replace(announced, relations_known=True), [], Source.WEBSITE, TODAY)
    assert await catalog.wanting_details(TODAY, 10) == []
    assert await catalog.wanting_details(TODAY + timedelta(days=2), 10) == [1]
    assert set(await catalog.wanting_details(date(2027, 4, 3), 10)) == {1, 2}
