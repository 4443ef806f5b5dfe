"""The website's page for one title."""

from contextlib import suppress

from bs4 import BeautifulSoup, Tag

from data.errors import InputError
from data.genres import split_labels
from data.seasons import Season
from data.titles import Relation, Title
from scraper.errors import UnreadableReplyError
from scraper.parsers import pages, wording
from scraper.parsers.pages import text_of


class _Facts:
    """The side bar's rows. A label is plural or not by its number of values, so either form finds it."""

    def __init__(self, page: BeautifulSoup) -> None:
        self._labels = {
            text_of(label).lower().removesuffix(":").removesuffix("s") + ending: label
            for label in page.select(".leftside span.dark_text")
            for ending in ("", "s")
        }

    def __contains__(self, name: str) -> bool:
        return name in self._labels

    def text(self, name: str) -> str:
        if name not in self:
            return ""
        # Footnote marks follow some values, and would read as one more digit.
        values = (node for node in self._labels[name].next_siblings if getattr(node, "name", None) != "sup")
        return " ".join("".join(node.get_text() for node in values).split())

    def links(self, name: str) -> list[str]:
        if name not in self or self.text(name).startswith(("None found", "No genres")):
            return []
        return list(filter(None, map(text_of, self._labels[name].find_next_siblings("a"))))


def parse_title_page(body: bytes, anime_id: int) -> tuple[Title, list[Relation]]:
    page = pages.read_page(body)
    facts = _Facts(page)
    og_title = page.select_one('meta[property="og:title"]')
    name = text_of(page.select_one("h1.title-name")) or (str(og_title.get("content", "")) if og_title else "")
    if not name.strip() or "type" not in facts:
        raise UnreadableReplyError

    related = page.select_one("div.related-entries")
    began, _, ended = facts.text("aired").partition(" to ")
    start_date = pages.written_date(began)
    season, year = wording.season_and_year(_premiered(facts), start_date)
    labels = split_labels(facts.links("genres") + facts.links("themes") + facts.links("demographics"))
    age_rating = wording.known(facts.text("rating"))
    story = page.select_one('[itemprop="description"]')
    title = Title(
        anime_id=anime_id,
        title=name.strip(),
        title_english=facts.text("english") or None,
        title_japanese=facts.text("japanese") or None,
        synonyms=tuple(filter(None, facts.text("synonyms").split(", "))),
        type=wording.known(facts.text("type")),
        episodes=pages.count(facts.text("episodes")),
        duration_min=pages.minutes(facts.text("duration")),
        status=wording.known(facts.text("status")),
        season=season,
        year=year,
        start_date=start_date,
        end_date=pages.written_date(ended),
        genres=labels.genres,
        themes=labels.themes,
        demographics=labels.demographics,
        studios=tuple(facts.links("studios")),
        source=wording.known(facts.text("source")),
        age_rating=age_rating,
        nsfw=(age_rating or "").startswith("Rx"),
        score=pages.score(facts.text("score")),
        members=pages.count(facts.text("members")),
        image_url=pages.image_of(page.select_one(".leftside img")),
        synopsis=wording.synopsis(story.get_text()) if story else None,
        # A title without relations has no such block. A heading without the block is a layout we do not know.
        relations_known=related is not None or page.select_one("#related_entries") is None,
    )
    return title, _relations(related, anime_id) if related else []


def _premiered(facts: _Facts) -> Season | None:
    with suppress(InputError):
        return Season.parse(facts.text("premiered"))
    return None


def _relations(block: Tag, anime_id: int) -> list[Relation]:
    groups = [(tile.select_one(".relation"), tile) for tile in block.select(".entries-tile .entry")]
    groups += [(row.find("td"), row) for row in block.select("table.entries-table tr")]
    relations = dict.fromkeys(
        Relation(anime_id, related_id, wording.relation_name(text_of(kind)))
        for kind, group in groups
        if kind
        for related_id in _linked(group)
    )
    # A missed prequel would pass a sequel off as a start, so a link in a form we do not know fails the page.
    if set(_linked(block)) - {relation.related_id for relation in relations}:
        raise UnreadableReplyError
    return list(relations)


def _linked(tag: Tag) -> list[int]:
    return list(filter(None, map(pages.linked_anime, tag.find_all("a"))))
