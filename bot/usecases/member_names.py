"""Members as people type them."""

import re
import unicodedata
from dataclasses import dataclass

from data.errors import InputError
from data.results import mention
from scraper.accounts import Account, parse_account

_WORD = re.compile(r"<[@#][^<>\s]*>|[^\s,;、<>]+")
_MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_SPACED_PREFIX = re.compile(r"\b(anilist|mal|myanimelist):\s+", re.IGNORECASE)
# No name holds any of these, so at a word's ends they can only be the sentence's.
_PUNCTUATION = "\"'“”‘’`()[].。!?"
# An account that has one of these words for its name can still be typed as mal:and or mal:me.
_JOINING_WORDS = ("", "and", "&", "+", "/")
_CALLER = "me"


@dataclass(frozen=True, slots=True)
class Person:
    """Someone on Discord, whose list is whatever they have linked, imported or marked."""

    user_id: int

    def __str__(self) -> str:
        return mention(self.user_id)


class NoMembersError(InputError):
    """Nothing but separators was typed."""

    def __str__(self) -> str:
        return "Name at least one member, by a MAL name, a profile link or anilist:NAME."


def parse_members(text: str, caller: Person | None = None) -> list[Account | Person]:
    """Names, links and mentions, split by spaces or commas. Each counts once, in the order typed."""
    who = [caller if caller and word.lower() == _CALLER else parse_member(word) for word in _words(text)]
    if not who:
        raise NoMembersError
    return list(dict.fromkeys(who))


def parse_member(word: str) -> Account | Person:
    if (found := _MENTION.fullmatch(word)) and int(found[1]) < 2**63:
        return Person(int(found[1]))
    if word.startswith("<") or word in ("@everyone", "@here"):
        raise InputError("A role or channel has no list, so mention each person, or gather them with /party.")
    if word.startswith("@"):
        raise InputError(
            f"{word[:40]} came as plain text; pick the person from Discord's pop-up as you type the @, "
            "or give their MAL name without it."
        )
    return parse_account(word)


def parse_own_account(text: str) -> Account:
    words = _words(text)
    if len(words) != 1 or words[0].startswith(("<", "@")):
        raise InputError(
            "Give your own account alone, with no @ or space: a MAL name, anilist:NAME or a profile link."
        )
    return parse_account(words[0])


def _words(text: str) -> list[str]:
    # Pasted text brings invisible marks along, and a Japanese keyboard types wide letters and commas.
    plain = unicodedata.normalize("NFKC", "".join(c for c in text if unicodedata.category(c) != "Cf"))
    words = (word.strip(_PUNCTUATION) for word in _WORD.findall(_SPACED_PREFIX.sub(r"\1:", plain)))
    return [word for word in words if word.lower() not in _JOINING_WORDS]
