"""A year in the life of an unattended bot."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise

import pytest

from bot.app import open_app
from bot.jobs.schedule import enabled_jobs
from bot.usecases.status import read_status
from data.filters import Filters
from data.lists import AnimeList, Status
from data.seasons import Season
from tests.standins.mal import Fault
from tests.support.jobs import run_job, seasons_asked

OFFLINE = range(100, 107)
FAULTS = {40: Fault.REDIRECT, 150: Fault.MAINTENANCE, **dict.fromkeys(range(200, 204), Fault.CHANGED_LAYOUT)}
RESTARTS = [0, 1, 41, 107, 202, 300, 365]


def premiere(model, season):
    start = season.first_day + timedelta(days=3)
    return replace(
        model,
        anime_id=90_000 + season.number,
        title=f"Premiere of {season.name} {season.year}"[::-1],
        title_english=None,
        synonyms=(),
        season=season.name,
        year=season.year,
        start_date=start.isoformat(),
        end_date=None,
    )


@pytest.mark.usefixtures("quick_retries")
async def test_a_year_of_faults_ends_with_every_season_and_a_new_pick(settings, mal, clock):
    sports = sorted(
        (title for title in mal.titles.values() if "Sports" in title.genres), key=lambda t: -t.members
    )
    asked_on, failing_days = defaultdict(list), Counter()
    for first_day, last_day in pairwise(RESTARTS):
        async with open_app(settings, clock) as app:
            for day in range(first_day, last_day):
                mal.recover()
                mal.requests.clear()
                if day in FAULTS:
                    mal.fail(FAULTS[day])
                mal.add_titles([premiere(sports[0], Season.of(clock().date()).next())])
                for job in [] if day in OFFLINE else enabled_jobs(settings):
                    failing_days[job.name] += bool((await run_job(app, job)).failing_since)
                if day not in FAULTS:
                    for season in seasons_asked(mal):
                        asked_on[season].append(day)
                clock.advance(days=1)

    assert failing_days["refresh"] == len(FAULTS)
    assert len(asked_on) == Season(2028, "spring").number - Season(1917, "winter").number + 1
    for season, days in asked_on.items():
        assert all(0 < later - earlier <= 91 for earlier, later in pairwise([*days, 365])), (season, days)
    assert len(asked_on["2027-summer"]) > 250
    assert len(asked_on["2010-spring"]) <= 6

    async with open_app(settings, clock) as app:
        stored = await app.catalog.everything()
        assert {title.anime_id: title.title for title in stored} == {
            i: t.title for i, t in mal.titles.items()
        }
        assert all(title.relations_known for title in stored if not title.is_adult)
        assert (await read_status(app)).failing_jobs == []
        fan = AnimeList.of((title.anime_id, 10, Status.COMPLETED) for title in sports)
        ranking = (await app.library.ranker()).rank([fan], Filters(), today=date(2028, 1, 10), count=10)
    assert any(pick.anime_id > 90_000 for pick in ranking.picks)
