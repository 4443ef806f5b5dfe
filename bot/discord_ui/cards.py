"""A title as an embed."""

import re
from collections.abc import Mapping, Sequence

import discord

from bot.discord_ui.text import counted, escape, listed, seat_name, shorten
from data.limits import PICKS_PER_PAGE
from data.picks import Pick
from data.results import Seat
from data.titles import Title

COLOR = 0xE85D75
MOST_NAMED = 5  # above this many members, a card gives the average and the lowest score

_CARD_LENGTH = 6000 // PICKS_PER_PAGE - 20  # the margin is for emoji, which may count as two
_MOST_REASONS = 3
# Discord refuses the whole message over one malformed address.
_PICTURE = re.compile(r"https?://[a-z0-9-]+(\.[a-z0-9-]+)+/[\w./%?=&~+-]{1,1000}", re.ASCII)
_CREDIT = re.compile(r"\[Written by MAL Rewrite\]|\(Source:[^)]*\)")


def title_card(title: Title, synopsis_length: int = 160) -> discord.Embed:
    """The facts alone, with nothing about any member."""
    lines = []
    if title.title_english and title.title_english.casefold() != title.title.casefold():
        lines.append(f"*{escape(title.title_english, 110)}*")
    lines += [facts(title), escape(", ".join(title.labels), 110)]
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


def facts(title: Title) -> str:
    """As in "TV · 2011 · 24 episodes · 9.6 h · ★ 9.07"."""
    year = title.year or (title.start_date or "")[:4]
    is_single = title.episodes == 1 and title.type == "Movie"
    parts = [
        escape(title.type or "", 20),
        escape(str(year), 10),
        counted(title.episodes, "episode") if title.episodes and not is_single else "",
        _length(title.hours) if title.hours else "",
        f"★ {title.score:.2f}" if title.score else "",
    ]
    return " · ".join(filter(None, parts))


def _length(hours: float) -> str:
    return f"{hours:,.1f} h" if hours >= 1 else f"{max(1, round(hours * 60))} min"


def pick_card(
    pick: Pick, seats: Sequence[Seat], titles: Mapping[int, Title], viewer: int | None = None
) -> discord.Embed:
    """Five always fit in one message. `viewer` is the one person who sees it, when it is not public."""
    shown = [seat for seat in range(len(seats)) if not seats[seat].is_hidden_from(viewer)]

    def names(members: Sequence[int], most: int) -> str:
        return listed([seat_name(seats[member]) for member in members if member in shown], most)

    # What gives way when the names are long: the synopsis, then reasons, then the longer lists of names.
    for synopsis_length, reasons, most in (
        (160, MOST_NAMED, 25),
        (80, _MOST_REASONS, 5),
        (0, 1, 2),
        (0, 0, 1),
    ):
        card = title_card(titles[pick.anime_id], synopsis_length)
        fields = {
            "Predicted score": _scores(pick, seats),
            "Because you liked": "\n".join(
                escape(titles[liked].title, 60) + (f" ({names(fans, 2)})" if len(seats) > 1 else "")
                for liked, fans in _reasons(pick, shown, titles)[:reasons]
            ),
            "Planned by": names(pick.planned_by, min(most, MOST_NAMED)),
            "Already seen by": names(pick.seen_by, most),
        }
        for name, value in fields.items():
            if value:
                card.add_field(name=name, value=value, inline=False)
        if len(card) <= _CARD_LENGTH and max(map(len, fields.values())) <= 1024:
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


def _reasons(pick: Pick, members: Sequence[int], titles: Mapping[int, Title]) -> list[tuple[int, list[int]]]:
    """Liked titles with their fans, the most shared first. In a group, each member's strongest alone."""
    fans: dict[int, list[int]] = {}
    for member in members:
        known = [liked for liked in pick.because[member] if liked in titles]
        for liked in known if len(pick.because) == 1 else known[:1]:
            fans.setdefault(liked, []).append(member)
    by_support = sorted(fans.items(), key=lambda reason: -len(reason[1]))
    return by_support if len(pick.because) <= MOST_NAMED else by_support[:_MOST_REASONS]


def title_label(title: Title, limit: int = 100) -> str:
    """Plain text that tells one title from its namesakes, for a menu or a suggestion."""
    kind = " ".join(filter(None, [shorten(title.type or "", 12), str(title.year or "")]))
    english = (
        title.title_english if (title.title_english or "").casefold() != title.title.casefold() else None
    )
    names = shorten(" · ".join(filter(None, [title.title, english])), limit - len(kind) - 3)
    return " · ".join(filter(None, [names, kind]))
