from datetime import UTC, date, datetime, timedelta

from data.filters import Filters
from data.picks import Pick, Ranking
from data.results import Query, Result, Seat
from data.store.results import ResultStore

NOW = datetime(2027, 1, 1, tzinfo=UTC)


async def test_a_result_comes_back_as_it_was_saved(db):
    filters = Filters(genres=("Comedy",), max_hours=1.5)
    result = Result(
        Query(("Ann", "<@1>"), filters, "Like 86", 5, (1, 2), date(2027, 3, 31), 1),
        (Seat("Ann", stale_since=NOW), Seat("", 2**62, imported_at=NOW, private=True)),
        Ranking((Pick(7, (8.25, 6.0), ((1, 2), ()), (0,), (1,)),), "genres"),
        catalog_loading=True,
    )
    await ResultStore(db).save(result, NOW)
    assert await ResultStore(db).load(result.id) == result


async def test_pruning_and_forgetting_delete_only_what_they_should(db):
    store = ResultStore(db)
    old, anns, annas = (
        Result(Query(members)) for members in [("Bob",), ("Bob", "ANN"), ("Anna", "anilist:Ann")]
    )
    await store.save(old, NOW - timedelta(days=31))
    await store.save(anns, NOW)
    await store.save(annas, NOW)
    assert await store.prune(NOW - timedelta(days=30)) == 1
    assert await store.forget("Ann") == 1
    assert [await store.load(each.id) for each in (old, anns, annas)] == [None, None, annas]
