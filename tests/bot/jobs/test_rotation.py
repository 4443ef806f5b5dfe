from collections import Counter
from datetime import UTC, datetime, timedelta

from bot.jobs.rotation import ROTATION_DAYS, Rotation
from data.seasons import Season
from data.store.jobs import ListingRecord

NOW = datetime(2027, 1, 10, tzinfo=UTC)


def names(listings):
    return [str(listing) for listing in listings]


def test_an_empty_catalogue_is_fetched_most_useful_first():
    due = names(Rotation(NOW, {}, None, with_ranking=True).due())
    assert due[0] == "ranking-0"
    assert due[8:13] == ["2027-winter", "2026-fall", "2027-spring", "2026-summer", "2026-spring"]
    assert due[-1] == "1917-winter"


def test_after_an_import_older_seasons_are_spread_evenly_over_the_rotation():
    records, times, busiest = {}, Counter(), 0
    for day in range(ROTATION_DAYS + 1):
        now = NOW + timedelta(days=day)
        due = names(Rotation(now, records, NOW, with_ranking=False).due())
        records |= dict.fromkeys(due, ListingRecord(now, None))
        times.update(due)
        busiest = max(busiest, len(due))
        assert Rotation(now, records, NOW, with_ranking=False).next_due_at() == now + timedelta(days=1)
    assert {count for name, count in times.items() if Season.parse(name).year < 2026} == {1}
    assert len(times) == Season(2027, "spring").number - Season(1917, "winter").number + 1
    assert (times["2027-winter"], busiest) == (ROTATION_DAYS + 1, 9)


def test_a_failed_listing_stays_due_behind_the_others():
    rotation = Rotation(NOW, {"2027-winter": ListingRecord(None, NOW)}, NOW, with_ranking=False)
    assert names(rotation.due()) == ["2026-fall", "2027-spring", "2027-winter"]
