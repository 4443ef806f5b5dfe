"""Looking at one title, at those like it, or at one season."""

from dataclasses import dataclass
from datetime import date, timedelta

from bot.app import App
from bot.usecases.recommend import off_the_loop
from data.errors import InputError
from data.filters import Filters
from data.lists import AnimeList, Entry
from data.results import Query
from data.seasons import Season
from data.titles import Title

_SEASONS_AWAY = {"": 0, "this": 0, "current": 0, "now": 0, "next": 1, "last": -1, "previous": -1}


@dataclass(frozen=True, slots=True)
class Lookup:
    """A title, its place in its franchise, and what one list says of it."""

    title: Title
    start: Title | None  # the title itself, if a newcomer can begin with it
    is_sequel: bool = False
    entry: Entry | None = None
    predicted: float | None = None


async def look_up(app: App, title: Title, anime_list: AnimeList | None) -> Lookup:
    ranker = await app.library.ranker()
    catalog, anime_id = ranker.catalog, title.anime_id
    row = int(catalog.rows(anime_id))
    if row < 0:  # stored so lately that the index does not have it yet
        return Lookup(title, None)
    start_row = catalog.start_of(row)
    starts = await app.catalog.titles([] if start_row is None else [int(catalog.ids[start_row])])
    start = next((each for each in starts.values() if not each.is_adult), None)
    if anime_list is None:
        return Lookup(title, start, bool(catalog.is_sequel[row]))
    entry = next(iter(anime_list.where(anime_list.ids == anime_id).entries()), None)
    (predicted,) = await off_the_loop(lambda: ranker.predict(anime_list, [anime_id]))
    return Lookup(title, start, bool(catalog.is_sequel[row]), entry, predicted)


def similar_query(title: Title, filters: Filters) -> Query:
    return Query(filters=filters, heading=f"Like {title.title}", like=title.anime_id)


def read_season(text: str, today: date) -> Season:
    """A season with its year, or "this", "next" or "last". Nothing means this one."""
    word = text.lower().replace("season", "").strip()
    if word in _SEASONS_AWAY:
        return Season.numbered(Season.of(today).number + _SEASONS_AWAY[word])
    return Season.parse(text)


async def season_query(app: App, season: Season, filters: Filters) -> Query:
    """People choose a season's shows before they begin, so those yet to air are ranked too."""
    catalog = (await app.library.ranker()).catalog
    ids = catalog.ids[(catalog.season == season.number) & (catalog.is_start | catalog.is_sequel)]
    if not len(ids):
        advice = "try again once it has loaded" if await app.catalog.is_loading() else "try another season"
        raise InputError(f"The catalogue has nothing from {season.label}; {advice}.")
    today, last_day = app.clock().date(), season.next().first_day - timedelta(days=1)
    heading = season.label + (" (upcoming shows included)" if today < last_day else "")
    return Query(filters=filters, heading=heading, among=tuple(ids.tolist()), aired_by=max(today, last_day))
