"""A title as an embed."""

import re
from collections.abc import Mapping, Sequence

import discord

from bot.discord_ui.text import escape, length, seat_name, shorten
from bot.wording import MOST_NAMED, english_name, facts, listed, reasons
from data.limits import MAX_MEMBERS, PICKS_PER_PAGE
from data.picks import Pick
from data.results import Seat
from data.titles import Title

COLOR = 0xE85D75

_CARD_LENGTH = 6000 // PICKS_PER_PAGE
_SYNOPSIS_LENGTH = 140
_MOST_REASONS = 3
# A card takes the first that fits: the synopsis's length, the most reasons, and the most names in a row.
_LAYOUTS = (
    (_SYNOPSIS_LENGTH, MOST_NAMED, MAX_MEMBERS),
    (80, _MOST_REASONS, MOST_NAMED),
    (0, 1, 2),
    (0, 0, 1),
)
# Discord refuses the whole message over one malformed address.
_PICTURE = re.compile(r"https?://[a-z0-9-]+(\.[a-z0-9-]+)+/[\w./%?=&~+-]{1,1000}", re.ASCII)
_CREDIT = re.compile(r"\[Written by MAL Rewrite\]|\(Source:[^)]*\)")


def title_card(title: Title, synopsis_length: int = _SYNOPSIS_LENGTH) -> discord.Embed:
    """The facts alone, with nothing about any member."""
    lines = []
    if english := english_name(title):
        lines.append(f"*{escape(english, 110)}*")
    lines += [escape(facts(title), 80), escape(", ".join(title.labels), 110)]
    if synopsis_length and (synopsis := escape(_CREDIT.sub("", title.synopsis or ""), synopsis_length)):
        lines.append(f"> {synopsis}")
    card = discord.Embed(
        title=escape(title.title, 256),
        url=title.url,
        description="\n".join(filter(None, lines)),
        color=COLOR,
    )
    if title.image_url and _PICTURE.fullmatch(title.image_url):
        card.set_thumbnail(url=title.image_url)
    return card


def pick_card(
    pick: Pick, seats: Sequence[Seat], titles: Mapping[int, Title], viewer: int | None = None
) -> discord.Embed:
    """Five always fit in one message. `viewer` is the one person who sees it, when it is not public."""
    shown = {member: seat_name(seat) for member, seat in enumerate(seats) if not seat.is_hidden_from(viewer)}

    def names(members: Sequence[int], most: int) -> str:
        return listed([shown[member] for member in members if member in shown], most)

    liked = reasons(pick, list(shown), titles)[: MOST_NAMED if len(seats) <= MOST_NAMED else _MOST_REASONS]
    for synopsis_length, most_reasons, most in _LAYOUTS:
        card = title_card(titles[pick.anime_id], synopsis_length)
        fields = {
            "Predicted score": _scores(pick, seats),
            "Because you liked": "\n".join(
                escape(titles[anime_id].title, 45)
                + (f" ({names(fans, min(most, 3))})" if len(seats) > 1 else "")
                for anime_id, fans in liked[:most_reasons]
            ),
            "Planned by": names(pick.planned_by, min(most, MOST_NAMED)),
            "Already seen by": names(pick.seen_by, most),
        }
        for name, value in fields.items():
            if value:
                card.add_field(name=name, value=value, inline=False)
        texts = [card.title, card.description, *(f"{field.name}{field.value}" for field in card.fields)]
        if length("".join(filter(None, texts))) <= _CARD_LENGTH and max(map(length, fields.values())) <= 1024:
            break
    return card


def _scores(pick: Pick, seats: Sequence[Seat]) -> str:
    # The score of a member without a list is only the title's average, which is on the card already.
    scores = [(score, seat) for score, seat in zip(pick.predicted, seats, strict=True) if seat.has_list]
    if len(scores) <= MOST_NAMED:
        return " · ".join(f"{seat_name(seat)}\N{NO-BREAK SPACE}**{score:.1f}**" for score, seat in scores)
    average = sum(score for score, _ in scores) / len(scores)
    lowest, seat = min(scores, key=lambda pair: pair[0])
    return f"Average **{average:.1f}** · lowest **{lowest:.1f}** ({seat_name(seat)})"


def title_label(title: Title, limit: int = 100) -> str:
    """Plain text that tells one title from its namesakes, for a menu or a suggestion."""
    kind = " ".join(filter(None, [shorten(title.type or "", 12), str(title.year or "")]))
    names = shorten(" · ".join(filter(None, [title.title, english_name(title)])), limit - length(kind) - 3)
    return " · ".join(filter(None, [names, kind]))
