"""What is known about an anime, in MAL's own wording whichever source it came from."""

from dataclasses import dataclass

ADULT_GENRES = frozenset({"Hentai", "Erotica"})
TYPES = ("TV", "Movie", "OVA", "ONA", "Special", "TV Special", "Music", "CM", "PV")
RELATIONS = (
    *("sequel", "prequel", "parent", "alternative", "side_story"),
    *("spin_off", "summary", "character", "other", "adaptation"),
)
# MAL has finer names for some.
RELATION_ALIASES = {
    "parent_story": "parent",
    "full_story": "parent",
    "alternative_version": "alternative",
    "alternative_setting": "alternative",
}


def title_url(anime_id: int) -> str:
    return f"https://myanimelist.net/anime/{anime_id}"


@dataclass(frozen=True, slots=True)
class Title:
    """One anime. None and the empty tuple mean "this source does not say"."""

    anime_id: int
    title: str
    title_english: str | None = None
    title_japanese: str | None = None
    synonyms: tuple[str, ...] = ()
    type: str | None = None  # one of TYPES
    episodes: int | None = None
    duration_min: float | None = None  # of one episode
    status: str | None = None
    season: str | None = None  # winter, spring, summer, fall
    year: int | None = None
    start_date: str | None = None  # 2018-04-07, or as much of it as is known: 2018-04, 2018
    end_date: str | None = None
    genres: tuple[str, ...] = ()
    themes: tuple[str, ...] = ()
    demographics: tuple[str, ...] = ()
    studios: tuple[str, ...] = ()
    source: str | None = None  # as the website spells it: Light novel, 4-koma manga
    age_rating: str | None = None  # as the website spells it: PG-13 - Teens 13 or older
    nsfw: bool = False
    score: float | None = None
    members: int | None = None
    image_url: str | None = None
    synopsis: str | None = None
    anilist_id: int | None = None
    relations_known: bool = False

    @property
    def url(self) -> str:
        return title_url(self.anime_id)

    @property
    def labels(self) -> tuple[str, ...]:
        """Genres, themes and demographics, which the filters treat alike."""
        return self.genres + self.themes + self.demographics

    @property
    def hours(self) -> float | None:
        return self.episodes * self.duration_min / 60 if self.episodes and self.duration_min else None

    @property
    def is_adult(self) -> bool:
        rated_adult = (self.age_rating or "").lower().startswith("rx")
        return self.nsfw or rated_adult or not ADULT_GENRES.isdisjoint(self.labels)


@dataclass(frozen=True, slots=True)
class Relation:
    """Reads "`related_id` is the `relation` of `anime_id`"."""

    anime_id: int
    related_id: int
    relation: str  # one of RELATIONS
