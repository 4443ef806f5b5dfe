"""MAL's genres, themes and demographics, which together are called labels."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import NamedTuple

# fmt: off
GENRES = (
    "Action", "Adventure", "Avant Garde", "Award Winning", "Boys Love", "Comedy", "Drama", "Ecchi", "Erotica",
    "Fantasy", "Girls Love", "Gourmet", "Hentai", "Horror", "Mystery", "Romance", "Sci-Fi", "Slice of Life",
    "Sports", "Supernatural", "Suspense",
)
THEMES = (
    "Adult Cast", "Anthropomorphic", "CGDCT", "Childcare", "Combat Sports", "Crossdressing", "Delinquents",
    "Detective", "Educational", "Gag Humor", "Gore", "Harem", "High Stakes Game", "Historical",
    "Idols (Female)", "Idols (Male)", "Isekai", "Iyashikei", "Love Polygon", "Love Status Quo",
    "Magical Sex Shift", "Mahou Shoujo", "Martial Arts", "Mecha", "Medical", "Military", "Music", "Mythology",
    "Organized Crime", "Otaku Culture", "Parody", "Performing Arts", "Pets", "Psychological", "Racing",
    "Reincarnation", "Reverse Harem", "Samurai", "School", "Showbiz", "Space", "Strategy Game", "Super Power",
    "Survival", "Team Sports", "Time Travel", "Urban Fantasy", "Vampire", "Video Game", "Villainess",
    "Visual Arts", "Workplace",
)
# fmt: on
DEMOGRAPHICS = ("Josei", "Kids", "Seinen", "Shoujo", "Shounen")
# Models store one column a label, so the order is fixed.
LABELS = GENRES + THEMES + DEMOGRAPHICS

# Names that MAL has retired, which old tables still hold, and spellings that people type.
_OTHER_NAMES = {
    "BL": "Boys Love",
    "Cars": "Racing",
    "Dementia": "Avant Garde",
    "Demons": "Mythology",
    "Game": "Strategy Game",
    "GL": "Girls Love",
    "Magic": "Fantasy",
    "Magical Girl": "Mahou Shoujo",
    "Police": "Detective",
    "Romantic Subtext": "Love Status Quo",
    "Science Fiction": "Sci-Fi",
    "Shojo": "Shoujo",
    "Shonen": "Shounen",
    "Shoujo Ai": "Girls Love",
    "Shounen Ai": "Boys Love",
    "SoL": "Slice of Life",
    "Thriller": "Suspense",
    "Work Life": "Workplace",
    "Yaoi": "Boys Love",
    "Yuri": "Girls Love",
}


class SplitLabels(NamedTuple):
    """Labels sorted into the three fields of a title."""

    genres: tuple[str, ...]
    themes: tuple[str, ...]
    demographics: tuple[str, ...]


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


_BY_KEY = {_key(name): label for name, label in (_OTHER_NAMES | {name: name for name in LABELS}).items()}


def find_label(name: str) -> str | None:
    """MAL's spelling of a name, whatever its letter case, spacing or age."""
    return _BY_KEY.get(_key(name)) or _BY_KEY.get(_key(name.partition("(")[0]))


def nearest_label(name: str) -> str | None:
    """The label that a misspelt name most likely stands for."""
    key = _key(name)
    completed = [known for known in _BY_KEY if len(key) >= 3 and known.startswith(key)]
    matches = completed or get_close_matches(key, _BY_KEY, n=1)
    return _BY_KEY[matches[0]] if matches else None


def split_labels(names: Iterable[str]) -> SplitLabels:
    """Sort a mixed list, keeping its order. A name that MAL adds later is kept, as a theme."""
    labels = dict.fromkeys(find_label(name) or name.strip() for name in names if name.strip())
    return SplitLabels(
        genres=tuple(label for label in labels if label in GENRES),
        themes=tuple(label for label in labels if label not in GENRES and label not in DEMOGRAPHICS),
        demographics=tuple(label for label in labels if label in DEMOGRAPHICS),
    )
