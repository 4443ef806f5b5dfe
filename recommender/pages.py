"""Puts ranked titles in the order in which they are shown, so that no page is all of one kind."""

from data.limits import PICKS_PER_PAGE
from recommender.model.arrays import Floats

# Two titles of this likeness are of one kind.
SAME_KIND = 0.45
MOST_OF_A_KIND = 4
LOOK_AHEAD = 15


def varied_order(likeness: Floats, count: int) -> list[int]:
    """The titles are ranked best first. One waits for the next page if this one has enough like it."""
    is_alike = likeness >= SAME_KIND
    waiting, order = list(range(len(likeness))), list[int]()
    while waiting and len(order) < count:
        page = order[len(order) - len(order) % PICKS_PER_PAGE :]
        chosen = waiting[0]
        if len(page) >= MOST_OF_A_KIND:
            is_fresh = is_alike[page].sum(axis=0) < MOST_OF_A_KIND
            chosen = next((one for one in waiting[:LOOK_AHEAD] if is_fresh[one]), chosen)
        waiting.remove(chosen)
        order.append(chosen)
    return order
