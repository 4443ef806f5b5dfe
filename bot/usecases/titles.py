"""From what a person typed to a title. Adult titles are never found."""

import re

from bot.app import App
from data.errors import InputError
from data.titles import Title
from recommender.search import TitleSearch

_LINK = re.compile(r"myanimelist\.net/anime(?:/|\.php\?id=)([0-9]{1,9})\b", re.IGNORECASE)
_ID = re.compile(r"[0-9]{1,9}")


async def search_titles(app: App, text: str, limit: int) -> list[Title]:
    """Best first. A MAL link finds its title, and so does an id that is no title's name."""
    text = text.strip()
    if link := _LINK.search(text):
        return await _titles(app, [int(link[1])])
    found = await _titles(app, TitleSearch((await app.library.ranker()).catalog).find(text, limit))
    if _ID.fullmatch(text) and not any(text in (title.title, title.title_english) for title in found):
        found = list(dict.fromkeys(await _titles(app, [int(text)]) + found))
    return found[:limit]


async def find_title(app: App, text: str) -> Title:
    if found := await search_titles(app, text, 1) if text.strip() else []:
        return found[0]
    raise InputError(f'No title matches "{text[:100]}"; type a part of its name and pick a suggestion.')


async def _titles(app: App, ids: list[int]) -> list[Title]:
    titles = await app.catalog.titles(ids)
    return [titles[anime_id] for anime_id in ids if anime_id in titles and not titles[anime_id].is_adult]
