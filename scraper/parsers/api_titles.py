"""Titles and relations as MAL's API gives them."""

from typing import NamedTuple

import msgspec

from data.genres import split_labels
from data.seasons import FIRST_YEAR, LAST_YEAR, SEASON_NAMES, Season
from data.titles import TYPES, Relation, Title
from scraper.errors import UnreadableReplyError
from scraper.parsers import wording
from scraper.parsers.decoding import AnimeId, Count, Score, decode
from scraper.parsers.lists import Paging

LISTING_FIELDS = (
    "id,title,main_picture,alternative_titles,media_type,status,num_episodes,average_episode_duration,"
    "start_season,start_date,end_date,genres,studios,source,rating,nsfw,mean,num_list_users,synopsis"
)
DETAIL_FIELDS = f"{LISTING_FIELDS},related_anime"

_TYPES = {name.lower().replace(" ", "_"): name for name in TYPES}
_STATUSES = {
    "finished_airing": "Finished Airing",
    "currently_airing": "Currently Airing",
    "not_yet_aired": "Not yet aired",
}
_AGE_RATINGS = {
    "g": "G - All Ages",
    "pg": "PG - Children",
    "pg_13": "PG-13 - Teens 13 or older",
    "r": "R - 17+ (violence & profanity)",
    "r+": "R+ - Mild Nudity",
    "rx": "Rx - Hentai",
}


class TitlePage(NamedTuple):
    """Part of a season or of the ranking."""

    titles: list[Title]
    has_more: bool


class _Named(msgspec.Struct):
    name: str


class _Picture(msgspec.Struct):
    medium: str | None = None
    large: str | None = None


class _OtherTitles(msgspec.Struct):
    synonyms: list[str] | None = None
    en: str | None = None
    ja: str | None = None


class _StartSeason(msgspec.Struct):
    year: int = 0
    season: str = ""


class _RelatedNode(msgspec.Struct):
    id: AnimeId


class _Related(msgspec.Struct):
    node: _RelatedNode
    relation_type: str


class _Node(msgspec.Struct):
    id: AnimeId
    title: str
    main_picture: _Picture | None = None
    alternative_titles: _OtherTitles | None = None
    media_type: str | None = None
    status: str | None = None
    num_episodes: Count | None = None
    average_episode_duration: Count | None = None
    start_season: _StartSeason | None = None
    start_date: str | None = None
    end_date: str | None = None
    genres: list[_Named] | None = None
    studios: list[_Named] | None = None
    source: str | None = None
    rating: str | None = None
    nsfw: str | None = None
    mean: Score | None = None
    num_list_users: Count | None = None
    synopsis: str | None = None
    related_anime: list[_Related] | None = None


class _Row(msgspec.Struct):
    node: _Node


class _Page(msgspec.Struct):
    data: list[_Row]
    paging: Paging = msgspec.field(default_factory=Paging)


def parse_api_titles(body: bytes) -> TitlePage:
    page = decode(body, _Page)
    if page.paging.next and not page.data:
        raise UnreadableReplyError
    return TitlePage([_title(row.node, relations_known=False) for row in page.data], bool(page.paging.next))


def parse_api_details(body: bytes, anime_id: int) -> tuple[Title, list[Relation]]:
    node = decode(body, _Node)
    if node.id != anime_id:
        raise UnreadableReplyError
    relations = [
        Relation(node.id, related.node.id, wording.relation_name(related.relation_type))
        for related in node.related_anime or ()
    ]
    return _title(node, relations_known=node.related_anime is not None), list(dict.fromkeys(relations))


def _title(node: _Node, *, relations_known: bool) -> Title:
    if not node.title.strip():
        raise UnreadableReplyError
    names = node.alternative_titles or _OtherTitles()
    pictures = node.main_picture or _Picture()
    labels = split_labels(genre.name for genre in node.genres or ())
    start_date = wording.numeric_date(node.start_date)
    season, year = wording.season_and_year(_season(node.start_season), start_date)
    source = (node.source or "").replace("4_koma", "4-koma").replace("_", " ").capitalize()
    return Title(
        anime_id=node.id,
        title=node.title.strip(),
        title_english=(names.en or "").strip() or None,
        title_japanese=(names.ja or "").strip() or None,
        synonyms=tuple(filter(None, map(str.strip, names.synonyms or ()))),
        type=_TYPES.get(node.media_type or ""),
        episodes=node.num_episodes or None,
        duration_min=node.average_episode_duration / 60 if node.average_episode_duration else None,
        status=_STATUSES.get(node.status or ""),
        season=season,
        year=year,
        start_date=start_date,
        end_date=wording.numeric_date(node.end_date),
        genres=labels.genres,
        themes=labels.themes,
        demographics=labels.demographics,
        studios=tuple(studio.name for studio in node.studios or ()),
        source=wording.known(source),
        age_rating=_AGE_RATINGS.get(node.rating or ""),
        nsfw=node.nsfw == "black" or node.rating == "rx",
        score=node.mean or None,
        members=node.num_list_users or None,
        image_url=wording.picture(pictures.large or pictures.medium),
        synopsis=wording.synopsis(node.synopsis),
        relations_known=relations_known,
    )


def _season(start: _StartSeason | None) -> Season | None:
    if start and start.season in SEASON_NAMES and FIRST_YEAR <= start.year <= LAST_YEAR:
        return Season(start.year, start.season)
    return None
