"""Other people's text, made to show as typed and to fit."""

import re
from collections.abc import Sequence
from datetime import datetime

from data.results import Seat, mention

_MARKUP = re.compile(
    r"""
    [\\*_~|`<]              # emphasis, spoilers, code, and the start of a mention, time or custom emoji
    | (?<=\])\(             # a masked link
    | :(?=//|[\w+-]+:)      # a bare link, or an emoji's name
    | ^[#>-]                # a heading, quote or list
    """,
    re.VERBOSE,
)
_LIST_NUMBER = re.compile(r"^(\d+)\.(?= )")


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, for places without Markdown: labels, choices and footers."""
    line = " ".join(text.split())
    if len(line) <= limit:
        return line
    kept = line[: limit - 1]
    whole_words = line[:limit].rpartition(" ")[0]
    return (whole_words if len(whole_words) >= limit * 0.8 else kept).rstrip(" ,.;:") + "…"


def escape(text: str, limit: int = 2000) -> str:
    """One line that Markdown leaves alone, at most `limit` long once escaped. Not for a link's label."""
    room = limit
    while True:
        escaped = _LIST_NUMBER.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", shorten(text, room)))
        if len(escaped) <= limit:
            return escaped
        room = min(room, len(escaped)) - max(1, (len(escaped) - limit) // 2)


def listed(items: Sequence[str], most: int | None = None) -> str:
    """As in "Ann, Bob and Cy", or with `most` "Ann, Bob and 3 more"."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ago(moment: datetime) -> str:
    """Each reader's Discord draws it as "3 days ago", and keeps it up to date."""
    return f"<t:{int(moment.timestamp())}:R>"


def seat_name(seat: Seat) -> str:
    return escape(seat.name, 50) if seat.user_id is None else mention(seat.user_id)
