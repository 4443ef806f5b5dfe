"""What the specialists expect of the best-known titles, and how far it moves the judges' verdict.

The judges learn from drafts, and weigh every title and list alike. The specialists learn from everyone, and
each from one kind of list, so they err in other places.
"""

from collections.abc import Sequence

import numpy as np

from recommender.index import Index
from recommender.model.arrays import Floats, Rows, positions
from recommender.model.model import Specialists
from recommender.model.network import sigmoid
from recommender.model.opinions import GAINS
from recommender.model.reading import Reading, ask

_SHARE_IF_SHORT, _SHARE_IF_LONG = 0.6, 0.3
_RANGES = np.array([[1], [GAINS.max()], [1]], np.float32)


def with_second_opinion(
    verdicts: Floats, readings: Sequence[Reading], rows: Rows, index: Index, specialists: Specialists
) -> Floats:
    """Both are members by three by rows: the chance of watching, the gain, and the risk of a dud."""
    columns = index.shelf.column[rows].clip(0, len(specialists.ids) - 1)
    is_covered = specialists.ids[columns] == index.catalog.ids[rows]
    shortness = np.array([one.shortness for one in readings], np.float32)
    mixed = verdicts.copy()
    for specialist, shares in (
        (specialists.of_short_lists, _SHARE_IF_SHORT * shortness),
        (specialists.of_long_lists, _SHARE_IF_LONG * (1 - shortness)),
    ):
        if len(members := np.flatnonzero(shares)):
            theirs = [readings[member] for member in members.tolist()]
            says = np.array([_say(one, index.shelf.slot[rows]) for one in theirs])
            says *= shares[members, None] * is_covered
            answers = sigmoid(ask(specialist, theirs).take(columns, axis=2)) * _RANGES
            mixed[members] += says[:, None] * (answers - verdicts[members])
    return mixed


def _say(reading: Reading, slots: Rows) -> Floats:
    """None on a franchise that is on the list, and less the more of the list is unknown to them."""
    known_share = 1 - np.count_nonzero(reading.slots < 0) / max(len(reading.slots), 1)
    say: Floats = (positions(reading.habits.slots, slots) < 0) * np.float32(known_share)
    return say
