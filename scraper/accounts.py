"""Accounts at MAL and AniList, and the ways in which people write them."""

import re
from dataclasses import dataclass
from enum import StrEnum

from scraper.errors import AccountNameError


class Site(StrEnum):
    """The values are the prefixes that people type."""

    MAL = "mal"
    ANILIST = "anilist"

    @property
    def label(self) -> str:
        return "MyAnimeList" if self is Site.MAL else "AniList"


_LONGEST_NAME = {Site.MAL: 16, Site.ANILIST: 20}
_LONGEST_QUOTE = 40
_PREFIX = re.compile(r"(mal|myanimelist|anilist):\s*(.*)", re.IGNORECASE | re.ASCII)
_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?"
    r"(?:myanimelist\.net/(?:profile|animelist)/(?P<mal>[^/?#&]+)|anilist\.co/user/(?P<anilist>[^/?#]+))"
    r"(?:[/?#&]\S*)?",
    re.IGNORECASE | re.ASCII,
)


def is_name(site: Site, name: str) -> bool:
    return re.fullmatch(rf"[A-Za-z0-9_-]{{2,{_LONGEST_NAME[site]}}}", name) is not None


@dataclass(frozen=True, slots=True, eq=False)
class Account:
    """The name is always safe in a URL. Letter case is kept for display and ignored in comparisons."""

    site: Site
    name: str

    def __post_init__(self) -> None:
        if not is_name(self.site, self.name):
            raise AccountNameError(
                f"{_quoted(self.name)} cannot be a name on {self.site.label}, where names have 2 to "
                f"{_LONGEST_NAME[self.site]} letters, digits, dashes or underscores."
            )

    @property
    def key(self) -> str:
        return str(self).lower()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Account) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        """The shortest text that `parse_account` reads back."""
        return self.name if self.site is Site.MAL else f"{self.site}:{self.name}"


def parse_account(text: str) -> Account:
    """Read a MAL name, `anilist:NAME`, or a link to a profile or list on either site."""
    # Discord users wrap a link in angle brackets to keep it from unfurling.
    text = text.strip().removeprefix("<").removesuffix(">") if "/" in text else text.strip()
    if link := _LINK.fullmatch(text):
        return Account(Site.MAL, link["mal"]) if link["mal"] else Account(Site.ANILIST, link["anilist"])
    if prefixed := _PREFIX.fullmatch(text):
        return Account(Site.ANILIST if prefixed[1].lower() == Site.ANILIST else Site.MAL, prefixed[2])
    if "/" in text:
        raise AccountNameError(
            f"{_quoted(text)} is not a link to a profile or anime list on MyAnimeList or AniList; "
            "give such a link, or just the name."
        )
    return Account(Site.MAL, text)


def _quoted(text: str) -> str:
    shown = "".join(character if character.isprintable() else "?" for character in text[:_LONGEST_QUOTE])
    return f'"{shown}…"' if len(text) > _LONGEST_QUOTE else f'"{shown}"'
