"""The outcome of ranking. Members are named by their position in the group."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pick:
    """One suggested title."""

    anime_id: int
    predicted: tuple[float, ...]  # for each member, from 1 to 10 on their own scale
    because: tuple[tuple[int, ...], ...]  # for each member, up to two ids that they liked and that moved it
    planned_by: tuple[int, ...] = ()
    seen_by: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Ranking:
    """Picks, best first."""

    picks: tuple[Pick, ...]
    loosen: str | None = None  # when few titles are left: the filter whose removal would add the most
