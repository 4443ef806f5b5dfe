from datetime import date

import pytest

from data.lists import AnimeList, Status, TrainingList
from data.store.training_lists import ListsSummary, TrainingListStore

ENTRIES = [(1, 7.5, Status.COMPLETED), (60000, 0.0, Status.PLAN_TO_WATCH)]
LIST = TrainingList(AnimeList.of(ENTRIES), date(2023, 5, 1))


async def test_twins_in_a_file_both_count_and_a_second_import_adds_nothing(db):
    store = TrainingListStore(db)
    assert await store.add([LIST, LIST]) == 2
    summary = await store.summary()
    assert await store.add([LIST, LIST]) == 0
    assert await store.summary() == summary == ListsSummary(2, 4, date(2023, 5, 1), summary.revision)
    assert [each.anime_list.entries() for each in await store.everything()] == [ENTRIES, ENTRIES]


async def test_a_failed_import_adds_nothing(db):
    def lists():
        yield LIST
        raise ValueError("bad row")

    with pytest.raises(ValueError, match="bad row"):
        await TrainingListStore(db).add(lists())
    assert await TrainingListStore(db).summary() == ListsSummary(0, 0, None, 0)
