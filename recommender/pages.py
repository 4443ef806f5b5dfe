"""Puts ranked titles in the order they are shown: one a franchise, and no page all of one kind."""

import numpy as np

from data.limits import PICKS_PER_PAGE
from recommender.model.arrays import Floats, Rows

# Two titles whose tastes are this close are of one kind.
SAME_KIND = 0.6
MOST_OF_A_KIND = 3
_LOOK_AHEAD = 15


def first_of_each(groups: Rows) -> Rows:
    """The positions at which each value first occurs, in order."""
    return np.sort(np.unique(groups, return_index=True)[1])


def varied_order(taste: Floats, count: int) -> list[int]:
    """Takes the tastes of titles that are ranked best first. A title waits while its page has enough like it."""
    taste = taste[: count + _LOOK_AHEAD]
    direction = taste / (np.linalg.norm(taste, axis=1, keepdims=True) + 1e-6)
    is_alike = direction @ direction.T >= SAME_KIND
    waiting, order = list(range(len(taste))), list[int]()
    while waiting and len(order) < count:
        page = order[len(order) - len(order) % PICKS_PER_PAGE :]
        chosen = waiting[0]
        if len(page) >= MOST_OF_A_KIND:
            fresh = (
                one
                for one in waiting[:_LOOK_AHEAD]
                if sum(is_alike[one, other] for other in page) < MOST_OF_A_KIND
            )
            chosen = next(fresh, chosen)
        waiting.remove(chosen)
        order.append(chosen)
    return order
