"""Each title's franchise and its place there: from relations, else the starter's lineage, else its words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.titles import Title
from recommender.continuations import STORY_TYPES, ContinuationGuesser
from recommender.links import Links


@dataclass(frozen=True, slots=True, eq=False)
class Lineage:
    """What relations proved where the starter model was made, for hosts that have fetched none yet."""

    ids: NDArray[np.int32]  # sorted
    franchise: NDArray[np.int32]
    # With neither flag, a title is never a pick. With both, it may be either: only its franchise is proven.
    is_start: NDArray[np.bool_]
    is_sequel: NDArray[np.bool_]


NO_LINEAGE = Lineage(
    np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, np.bool_), np.empty(0, np.bool_)
)


class Franchises(NamedTuple):
    """Arrays over the rows, then two over the lineage's ids that the catalogue lacks."""

    franchise: NDArray[np.int32]
    is_start: NDArray[np.bool_]
    is_sequel: NDArray[np.bool_]
    is_guessed: NDArray[np.bool_]
    proven_franchise: NDArray[np.int32]  # without guesses; -1 where nothing is proven
    absent_ids: NDArray[np.int32]
    absent_franchise: NDArray[np.int32]


def find_franchises(
    titles: Sequence[Title], days: Sequence[int], links: Links, lineage: Lineage
) -> Franchises:
    count = len(titles)
    ids = np.array([title.anime_id for title in titles], np.int32)
    is_fetched = np.array([title.relations_known for title in titles], np.bool_)
    is_story = np.array([title.type in STORY_TYPES for title in titles], np.bool_)
    # A table may leave the type out. The lineage then vouches for the titles whose place it proved.
    is_untyped = np.array([title.type is None and not title.is_adult for title in titles], np.bool_)
    is_story |= is_untyped & np.isin(ids, lineage.ids[lineage.is_start != lineage.is_sequel])
    is_barred = ~is_story | np.array([title.is_adult for title in titles], np.bool_)
    is_barred[list(links.recaps)] = True
    continues = links.continuations()
    is_proven = is_fetched.copy()
    is_proven[list(links.undecided)] = False
    is_proven[list(links.recaps)] = True
    is_proven |= continues

    # One fetched title says little, since what makes it a sequel may be two links away. So its relations
    # replace the lineage only once all that they connect has been fetched.
    linked = _components(count, links.pairs)
    loose_ends = [*np.flatnonzero(~is_fetched), *links.undecided, *(row for row, _ in links.to_absent)]
    rows = np.flatnonzero(np.isin(ids, lineage.ids))
    places = np.searchsorted(lineage.ids, ids[rows])
    is_open = np.isin(linked[rows], linked[np.array(loose_ends, np.intp)])
    may_start, may_continue = lineage.is_start[places], lineage.is_sequel[places]
    continues[rows] |= is_open & may_continue & ~may_start
    is_proven[rows] |= ~(may_start & may_continue)
    # What ties a title in, or makes it a recap, may be recorded at the other end alone, so these two wait
    # for the whole franchise.
    is_tied = np.isin(lineage.franchise[places], lineage.franchise[places[is_open]])
    is_barred[rows] |= is_tied & ~may_start & ~may_continue
    rows, places = rows[is_tied], places[is_tied]

    # Each franchise of the lineage is one more node, to which its titles are tied.
    numbers, nodes = np.unique(lineage.franchise, return_inverse=True)
    nodes += count
    node_of = dict(zip(lineage.ids.tolist(), nodes.tolist(), strict=True))
    pairs = links.pairs + list(zip(rows.tolist(), nodes[places].tolist(), strict=True))
    pairs += [(row, node_of[absent]) for row, absent in links.to_absent if absent in node_of]
    proven = _components(count + len(numbers), pairs)
    has_proof = is_proven | (np.bincount(proven)[proven[:count]] > 1)
    is_guessed = ~is_proven & ~is_barred

    guesser = ContinuationGuesser(titles, days)
    for row in np.flatnonzero(is_guessed).tolist():
        guess = guesser.guess(row)
        continues[row], is_barred[row] = guess.is_continuation, guess.is_recap
        # A recap is never offered, so joining it could only hide a proven start on the strength of a guess.
        if guess.follows is not None and not guess.is_recap:
            pairs.append((row, guess.follows))
    franchise = _components(count + len(numbers), pairs)

    is_absent = ~np.isin(lineage.ids, ids) & (franchise[nodes] <= franchise[:count].max(initial=-1))
    return Franchises(
        franchise=franchise[:count],
        is_start=~is_barred & ~continues,
        is_sequel=~is_barred & continues,
        is_guessed=is_guessed | (is_untyped & ~is_story),
        proven_franchise=np.where(has_proof, proven[:count], -1).astype(np.int32),
        absent_ids=lineage.ids[is_absent],
        absent_franchise=franchise[nodes[is_absent]],
    )


def _components(count: int, pairs: Sequence[tuple[int, int]]) -> NDArray[np.int32]:
    """Connected components, numbered from 0 in the order of their first nodes."""
    # Imported here because the bot's own process loads catalogues but never builds one.
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    graph = coo_matrix((np.ones(len(pairs)), tuple(ends)), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.int32)
