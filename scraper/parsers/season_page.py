"""The website's page for one season."""

import re
from collections import defaultdict

from bs4 import Tag

from data.genres import split_labels
from data.seasons import Season
from data.titles import Title
from scraper.errors import UnreadableReplyError
from scraper.parsers import pages, wording
from scraper.parsers.pages import text_of

_TYPES = {
    f"js-anime-type-{number}": name
    for number, name in {1: "TV", 2: "OVA", 3: "Movie", 4: "Special", 5: "ONA", 9: "TV Special"}.items()
}


def parse_season_page(body: bytes, season: Season) -> list[Title]:
    """Every card or none. Long-runners that began earlier keep their own season."""
    page = pages.read_page(body)
    sections = page.find_all("div", class_="seasonal-anime-list")
    titles: dict[int, Title] = {}
    for section in sections or page.find_all("body"):
        heading = text_of(section.find(class_="anime-header"))
        for card in section.find_all("div", class_="seasonal-anime", recursive=bool(sections)):
            title = _title(card, season, heading)
            titles[title.anime_id] = title
    # A season can be empty, but sections that link to titles and hold no cards have changed their layout.
    links = (link for section in sections for link in section.find_all("a"))
    if not titles and (not sections or any(map(pages.linked_anime, links))):
        raise UnreadableReplyError
    return list(titles.values())


class _Card:
    """A card's elements by class. One walk is several times faster than a dozen selectors."""

    def __init__(self, card: Tag) -> None:
        self.classes = card.get_attribute_list("class")
        self.by_class: defaultdict[str, list[Tag]] = defaultdict(list)
        for element in card.descendants:
            if isinstance(element, Tag):
                for name in element.attrs.get("class", ()):
                    self.by_class[name].append(element)

    def first(self, name: str) -> Tag | None:
        return next(iter(self.by_class[name]), None)

    def text(self, name: str) -> str:
        return text_of(self.first(name))

    def properties(self) -> defaultdict[str, list[str]]:
        """Keyed by the caption in the singular."""
        found: defaultdict[str, list[str]] = defaultdict(list)
        for row in self.by_class["property"]:
            caption = text_of(row.find(class_="caption")).lower().rstrip("s")
            found[caption] += filter(None, (wording.known(item.get_text()) for item in row(class_="item")))
        return found


def _title(element: Tag, listed: Season, section: str) -> Title:
    card = _Card(element)
    heading = card.first("h2_anime_title")
    link = heading.find("a") if heading else None
    anime_id = pages.linked_anime(link) if link else None
    if not anime_id or not text_of(link):
        raise UnreadableReplyError

    info = card.first("info")
    began, length, *_ = [*map(text_of, info(class_="item") if info else ()), "", ""]
    episodes = re.match("([0-9,]+) ep", length)
    start_date = wording.numeric_date(card.text("js-start_date")) or pages.written_date(began)
    is_new = "(New)" in section or ("(Continuing)" not in section and _starts_in(listed, start_date))
    season, year = wording.season_and_year(listed if is_new else None, start_date)
    properties = card.properties()
    genres = [text_of(link) for genre in card.by_class["genre"] for link in genre("a")]
    labels = split_labels(genres + properties["theme"] + properties["demographic"])
    story = card.first("preline")
    return Title(
        anime_id=anime_id,
        title=text_of(link),
        type=next((_TYPES[name] for name in card.classes if name in _TYPES), None),
        episodes=pages.count(episodes[1]) if episodes else None,
        duration_min=pages.minutes(length),
        season=season,
        year=year,
        start_date=start_date,
        genres=labels.genres,
        themes=labels.themes,
        demographics=labels.demographics,
        studios=tuple(properties["studio"]),
        source=next(iter(properties["source"]), None),
        nsfw="r18" in card.classes,
        score=pages.score(card.text("js-score")),
        members=pages.count(card.text("js-members")),
        image_url=pages.image_of((card.first("image") or element).find("img")),
        synopsis=wording.synopsis(story.get_text()) if story else None,
    )


def _starts_in(listed: Season, start_date: str | None) -> bool:
    """Only TV has a section for long-runners. MAL counts the last days of a quarter as the next one."""
    if start_date is None:
        return True
    before = listed.previous().first_day
    earliest = before.replace(month=before.month + 2, day=20).isoformat()
    return start_date == str(listed.year) or earliest <= start_date < listed.next().first_day.isoformat()[:7]
