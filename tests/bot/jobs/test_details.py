import pytest

from bot.app import open_app
from bot.jobs import details
from bot.jobs.schedule import DETAILS
from data.merging import Source
from data.titles import Relation, Title
from tests.standins.mal import CLIENT_ID, Fault
from tests.support.app import make_settings
from tests.support.jobs import details_asked, run_job

pytestmark = pytest.mark.usefixtures("quick_retries")

IDS = list(range(99001, 99007))
RATING = "PG-13 - Teens 13 or older"


def show(anime_id, **fields):
    start = f"{anime_id - 97000}-04-01"
    return Title(
        anime_id, f"Show {anime_id}", type="TV", start_date=start, members=100_000 - anime_id, **fields
    )


async def stock(app, mal):
    titles = [show(anime_id, age_rating=RATING, title_english="English") for anime_id in IDS]
    mal.add_titles(titles, [Relation(IDS[1], IDS[0], "prequel")])
    await app.catalog.merge([show(anime_id) for anime_id in IDS], Source.WEBSITE)


@pytest.mark.parametrize(("client_id", "fetched"), [(None, 4), (CLIENT_ID, 6)])
async def test_details_reach_the_rules_and_only_pages_are_rationed(
    tmp_path, mal, clock, monkeypatch, client_id, fetched
):
    monkeypatch.setattr(details, "TITLE_PAGES_PER_DAY", 4)
    async with open_app(make_settings(tmp_path, mal, mal_client_id=client_id), clock) as app:
        await stock(app, mal)
        await run_job(app, DETAILS)
        clock.advance(hours=23)
        await run_job(app, DETAILS)
        assert details_asked(mal) == IDS[:fetched]
        clock.advance(hours=1)
        await run_job(app, DETAILS)
        assert details_asked(mal) == IDS

        stored = await app.catalog.everything()
        assert {(title.age_rating, title.title_english) for title in stored} == {(RATING, "English")}
        assert (await app.library.ranker()).catalog.is_start.tolist()[:2] == [True, False]


async def test_a_missing_or_broken_title_is_kept_and_holds_up_no_other(empty_app, mal):
    await stock(empty_app, mal)
    del mal.titles[IDS[0]]
    mal.fail(Fault.DOWN, match=str(IDS[1]))
    assert (await run_job(empty_app, DETAILS)).error is None
    known = [title.relations_known for title in await empty_app.catalog.everything()]
    assert known == [False, False, True, True, True, True]


async def test_a_title_found_to_be_adult_leaves_the_picks_at_once(empty_app, mal):
    await stock(empty_app, mal)
    empty_app.library.serving = True
    assert (await empty_app.library.ranker()).catalog.is_start[0]
    mal.add_titles([show(IDS[0], age_rating="Rx - Hentai")])
    mal.fail(Fault.TOO_MANY, after=1)
    await run_job(empty_app, DETAILS)
    assert not (await empty_app.library.ranker()).catalog.is_start[0]


async def test_a_changed_layout_stops_the_job_early(empty_app, mal):
    await stock(empty_app, mal)
    mal.fail(Fault.CHANGED_LAYOUT)
    assert "could not be read" in (await run_job(empty_app, DETAILS)).error
    assert set(details_asked(mal)) == set(IDS[:3])
    assert await empty_app.catalog.count_with_relations() == 0


async def test_details_that_came_without_relations_are_asked_for_again(empty_app, clock):
    catalog = empty_app.catalog
    await catalog.merge_details(show(IDS[0], age_rating=RATING), [], Source.WEBSITE, clock().date())
    assert await catalog.wanting_details(clock().date(), 9) == []
    clock.advance(days=2)
    assert await catalog.wanting_details(clock().date(), 9) == IDS[:1]
