from dataclasses import replace

import pytest

from bot.app import open_app
from bot.jobs import refresh
from bot.jobs.importing import import_catalog
from bot.jobs.progress import quietly
from bot.jobs.refresh import fill_for_picks, refresh_now, refresh_season
from bot.jobs.schedule import REFRESH
from data.merging import Source
from data.sample.load import sample_titles
from data.seasons import Season
from data.titles import Title
from scraper.errors import ServiceError, UnreadableReplyError
from tests.standins.mal import CLIENT_ID, Fault, MalStandin
from tests.support.app import make_settings
from tests.support.database import full_disk
from tests.support.jobs import details_asked, run_job, seasons_asked

pytestmark = pytest.mark.usefixtures("quick_retries")

NEW = Title(99001, "New Show", type="TV", season="winter", year=2027, start_date="2027-01-03", members=9000)


async def pickable_ids(app):
    return set((await app.library.ranker()).catalog.ids.tolist())


@pytest.mark.parametrize("client_id", [None, CLIENT_ID])
async def test_the_first_fill_brings_every_season_once(tmp_path, mal, clock, client_id):
    async with open_app(make_settings(tmp_path, mal, mal_client_id=client_id), clock) as app:
        assert (await run_job(app, REFRESH)).error is None
        assert await pickable_ids(app) == set(mal.titles)
        assert not await app.catalog.is_loading()
    assert mal.requests[0].path.endswith("ranking") == bool(client_id)
    assert {request.service for request in mal.requests} == {"api" if client_id else "site"}
    assert len(seasons_asked(mal)) == len(set(seasons_asked(mal))) == 442


async def test_recommend_fills_for_a_while_and_carries_on_next_time(empty_app, mal, monkeypatch):
    mal.add_titles([NEW])
    mal.delay = 0.05
    monkeypatch.setattr(refresh, "EMPTY_SECONDS", 0.01)
    steps = []
    await fill_for_picks(empty_app, lambda *step: steps.append(step))
    assert steps == [("Winter 2027", 0, 442)]
    assert await empty_app.catalog.is_loading()
    assert NEW.anime_id in await pickable_ids(empty_app)

    mal.delay = 0
    monkeypatch.setattr(refresh, "LOADING_SECONDS", 600)
    monkeypatch.setattr(refresh, "PATIENCE_SECONDS", 600)
    await fill_for_picks(empty_app, quietly)
    assert not await empty_app.catalog.is_loading()
    assert len(seasons_asked(mal)) == 442


async def test_recommend_asks_nothing_for_an_imported_catalogue(app, mal):
    await fill_for_picks(app, quietly)
    assert (mal.requests, await app.catalog.is_loading()) == ([], False)


async def test_a_failing_first_fill_is_an_error_only_while_there_is_nothing(empty_app, mal):
    mal.add_titles([NEW])
    mal.fail(Fault.DOWN)
    with pytest.raises(ServiceError, match="MyAnimeList"):
        await fill_for_picks(empty_app, quietly)
    mal.recover()
    mal.fail(Fault.DOWN, after=8)
    await fill_for_picks(empty_app, quietly)
    assert NEW.anime_id in await pickable_ids(empty_app)
    assert await empty_app.catalog.is_loading()


async def test_a_site_that_lists_nothing_is_a_failure(tmp_path, clock):
    with MalStandin() as mal:
        async with open_app(make_settings(tmp_path, mal), clock) as app:
            assert "no titles" in (await run_job(app, REFRESH)).error


@pytest.mark.parametrize("fault", [Fault.CHANGED_LAYOUT, Fault.MAINTENANCE, Fault.CUT_SHORT, Fault.REDIRECT])
async def test_a_bad_page_leaves_the_catalogue_as_it_was(app, mal, fault):
    before = await app.catalog.everything(), await app.catalog.state()
    mal.add_titles([NEW])
    mal.fail(fault)
    with pytest.raises(ServiceError):
        await refresh_now(app, quietly)
    assert (await app.catalog.everything(), await app.catalog.state()) == before


@pytest.mark.parametrize("fault", [Fault.CHANGED_LAYOUT, Fault.DOWN])
async def test_one_broken_season_holds_up_no_other_and_is_retried_alone(empty_app, mal, clock, fault):
    mal.fail(fault, match="2026/fall")
    assert (await run_job(empty_app, REFRESH)).failing_since == clock()
    assert len(set(seasons_asked(mal))) == 442
    assert not await empty_app.catalog.is_loading()

    mal.recover()
    mal.requests.clear()
    clock.advance(minutes=1)
    assert (await run_job(empty_app, REFRESH)).failing_since is None
    assert seasons_asked(mal) == ["2026-fall"]


async def test_blank_pages_for_the_earliest_seasons_are_no_failure(empty_app, mal):
    mal.fail(Fault.HTML_FOR_JSON, match="season/191")
    assert (await run_job(empty_app, REFRESH)).error is None
    assert not await empty_app.catalog.is_loading()


async def test_one_season_updates_its_figures_and_asks_nothing_else(app, mal):
    stored = next(title for title in sample_titles() if title.title_english and title.age_rating)
    mal.add_titles([replace(stored, score=5.55, members=123, genres=stored.genres[:1])])
    await refresh_season(app, Season(stored.year, stored.season))
    now = (await app.catalog.titles([stored.anime_id]))[stored.anime_id]
    assert now == replace(stored, score=5.55, members=123, image_url=now.image_url)
    assert len(mal.requests) == 1

    mal.fail(Fault.CHANGED_LAYOUT)
    with pytest.raises(UnreadableReplyError):
        await refresh_season(app, Season(stored.year, stored.season))


async def test_refreshing_now_repeats_the_daily_seasons_and_fetches_details(app, mal):
    await run_job(app, REFRESH)
    mal.add_titles([NEW])
    mal.requests.clear()
    done = await refresh_now(app, quietly)
    assert sorted(seasons_asked(mal)) == ["2026-fall", "2027-spring", "2027-winter"]
    assert NEW.anime_id in details_asked(mal)
    assert (done.listings, done.changed, done.details) == (3, 1, len(details_asked(mal)))


async def test_a_refresh_on_a_full_disk_says_so_and_recovers(app, mal, clock):
    mal.add_titles([replace(NEW, synopsis="Long. " * 5000)])
    async with full_disk(app.db):
        assert "disk is full" in (await run_job(app, REFRESH)).error
        assert await app.catalog.count() == len(sample_titles())
    clock.advance(minutes=1)
    assert (await run_job(app, REFRESH)).error is None
    assert NEW.anime_id in await pickable_ids(app)


@pytest.mark.parametrize("fault", [Fault.DOWN, Fault.BARE_404, Fault.CHANGED_LAYOUT])
async def test_the_first_fill_does_without_the_ranking(tmp_path, mal, clock, fault):
    mal.fail(fault, match="ranking")
    async with open_app(make_settings(tmp_path, mal, mal_client_id=CLIENT_ID), clock) as app:
        assert (await run_job(app, REFRESH)).error is None
        assert await pickable_ids(app) == set(mal.titles)


async def test_years_of_missing_pages_hold_up_neither_older_seasons_nor_details(empty_app, mal):
    mal.fail(Fault.BARE_404, match="season/202")
    with pytest.raises(ServiceError, match="Winter 2020 was left as it was"):
        await refresh_now(empty_app, quietly)
    older = {title.anime_id for title in mal.titles.values() if title.year < 2020}
    assert await pickable_ids(empty_app) == older == set(details_asked(mal))

    mal.recover()
    assert (await run_job(empty_app, REFRESH)).error is None
    assert await pickable_ids(empty_app) == set(mal.titles)


async def test_a_table_from_2016_does_not_stand_in_for_the_first_fill(empty_app, mal):
    await import_catalog(empty_app, [Title(1, "Cowboy Bebop")], None, Source.OLD_TABLE)
    await run_job(empty_app, REFRESH)
    assert await pickable_ids(empty_app) == set(mal.titles)
