"""Which of MAL's listings to fetch when. Pure: it follows from the date and from what has been fetched."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from data.seasons import FIRST_YEAR, Season
from data.store.jobs import ListingRecord

ROTATION_DAYS = 80  # a quarter, with room for a week offline
_RANKING_PAGES = 8


@dataclass(frozen=True, slots=True)
class RankingPage:
    """A page of the most popular titles, counted from 0. Only the API has them."""

    number: int

    @property
    def label(self) -> str:
        return "The most popular titles"

    def __str__(self) -> str:
        return f"ranking-{self.number}"


Listing = Season | RankingPage


@dataclass(frozen=True, slots=True)
class Rotation:
    """The schedule as it stands at one moment."""

    now: datetime
    records: Mapping[str, ListingRecord]
    imported_at: datetime | None
    with_ranking: bool

    @property
    def daily(self) -> list[Season]:
        current = Season.of(self.now.date())
        return [current, current.previous(), current.next()]

    def listings(self) -> list[Listing]:
        """Most useful first: the ranking, then seasons from now backwards."""
        ranking = [RankingPage(number) for number in range(_RANKING_PAGES if self.with_ranking else 0)]
        older = range(self.daily[1].number - 1, Season(FIRST_YEAR, "winter").number - 1, -1)
        return [*ranking, *self.daily, *map(Season.numbered, older)]

    def untried(self) -> list[Listing]:
        return [listing for listing in self.listings() if str(listing) not in self.records]

    def lacks_older_seasons(self) -> bool:
        return any(isinstance(each, Season) and each not in self.daily for each in self.untried())

    def due(self) -> list[Listing]:
        """Those that failed go last, longest ago first, so that a broken page holds up no other."""
        due = [listing for listing in self.listings() if self._due_at(listing) <= self.now]
        return sorted(due, key=self._last_failure)

    def next_due_at(self) -> datetime:
        return min(map(self._due_at, self.listings()))

    def _last_failure(self, listing: Listing) -> float:
        record = self.records.get(str(listing))
        return record.failed_at.timestamp() if record and record.failed_at else 0

    def _due_at(self, listing: Listing) -> datetime:
        record = self.records.get(str(listing))
        fetched_at = record.fetched_at if record else None
        if isinstance(listing, RankingPage) or listing in self.daily:
            return fetched_at + timedelta(days=1) if fetched_at else self.now
        known_at = fetched_at or self.imported_at
        if known_at is None:
            return self.now
        # Each season has its own day of the rotation, which spreads them evenly however they first arrived.
        return known_at + timedelta(days=(listing.number - known_at.toordinal() - 1) % ROTATION_DAYS + 1)
