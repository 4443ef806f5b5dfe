"""Other people's text, made to show as typed and to fit."""

import re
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


def length(text: str) -> int:
    """In UTF-16 units, where most emoji count as two: the stricter reading of Discord's limits."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def shorten(text: str, limit: int) -> str:
    """One line within `limit`, for places without Markdown: labels, choices and footers."""
    line = " ".join(text.split())
    if length(line) <= limit:
        return line
    kept = line.encode("utf-16-le", "surrogatepass")[: 2 * (limit - 1)].decode("utf-16-le", "ignore")
    whole_words = kept.rpartition(" ")[0]
    return (whole_words if len(whole_words) >= limit * 0.8 else kept).rstrip(" ,.;:") + "…"


def escape(text: str, limit: int = 2000) -> str:
    """One line that Markdown leaves alone, within `limit` once escaped. Not for a link's label."""
    room = limit
    while True:
        line = shorten(text, room)
        escaped = _LIST_NUMBER.sub(r"\1\\.", _MARKUP.sub(r"\\\g<0>", line))
        if (excess := length(escaped) - limit) <= 0:
            return escaped
        room = length(line) - max(1, excess // 2)


def ago(moment: datetime) -> str:
    """Each reader's Discord draws it as "3 days ago", and keeps it up to date."""
    return f"<t:{int(moment.timestamp())}:R>"


def seat_name(seat: Seat) -> str:
    return escape(seat.name, 50) if seat.user_id is None else mention(seat.user_id)
