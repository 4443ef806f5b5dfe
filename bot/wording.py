"""Phrases that both front ends use. They are plain text: each front end does its own escaping."""

from collections.abc import Mapping, Sequence

from data.picks import Pick, Ranking
from data.titles import Title

MOST_NAMED = 5  # above this many members, the average and the lowest score stand in for everyone's


def listed(items: Sequence[str], most: int | None = None) -> str:
    """As in "Ann, Bob and Cy", or with `most` "Ann, Bob and 3 more"."""
    if most is not None and len(items) > most:
        items = [*items[:most], f"{len(items) - most} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def few_left(ranking: Ranking, option: str) -> str:
    """Empty when there is nothing to say. `option` is the filter to loosen, as the front end spells it."""
    if not ranking.loosen:
        return "" if ranking.picks else "No title is left to suggest."
    found = "Few titles are left" if ranking.picks else "No title is left"
    return f"{found}; {'raise' if ranking.loosen == 'seen_by' else 'loosen'} {option} for more."


def english_name(title: Title) -> str | None:
    """None when it only repeats the title."""
    return title.title_english if (title.title_english or "").casefold() != title.title.casefold() else None


def facts(title: Title) -> str:
    """As in "TV · 2011 · 24 episodes · 9.6 h · ★ 9.07"."""
    is_single = title.episodes == 1 and title.type == "Movie"
    parts = [
        title.type,
        str(title.year or (title.start_date or "")[:4]),
        counted(title.episodes, "episode") if title.episodes and not is_single else "",
        _length(title.hours) if title.hours else "",
        f"★ {title.score:.2f}" if title.score else "",
    ]
    return " · ".join(filter(None, parts))


def _length(hours: float) -> str:
    return f"{hours:,.1f} h" if hours >= 1 else f"{max(1, round(hours * 60))} min"


def reasons(pick: Pick, members: Sequence[int], titles: Mapping[int, Title]) -> list[tuple[int, list[int]]]:
    """Liked titles with their fans, the most shared first. In a group, each member's strongest alone."""
    fans: dict[int, list[int]] = {}
    for member in members:
        known = [liked for liked in pick.because[member] if liked in titles]
        for liked in known if len(pick.because) == 1 else known[:1]:
            fans.setdefault(liked, []).append(member)
    return sorted(fans.items(), key=lambda reason: -len(reason[1]))
