"""Each title's record among those who could have watched it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from data.lists import Status
from recommender.catalog import Catalog
from recommender.model.arrays import Floats
from recommender.model.opinions import Outcome
from recommender.model.standing import Standing
from recommender.training.corpus import Person, witnesses

# A record is drawn toward what the title's score on MAL suggests, as if by this many more watchers.
_PRIOR_WATCHERS = 15


class Records(NamedTuple):
    """Arrays run over the catalogue's rows."""

    watch_rate: Floats
    table: Floats


def count_records(people: Sequence[Person], catalog: Catalog, standing: Standing) -> Records:
    watchers, planners, weight = np.zeros((3, len(catalog)), np.float32)
    sums = np.zeros((len(catalog), 5), np.float32)
    for person in people:
        opinions, seen = person.opinions, person.opinions.watched
        watchers[person.seen_rows] += 1
        planners[person.rows[~seen]] += 1
        weight[person.seen_rows] += person.weight
        facts = (
            opinions.liking,
            opinions.outcome == Outcome.LOVED,
            opinions.outcome == Outcome.DUD,
            person.anime_list.statuses == Status.DROPPED,
            person.anime_list.statuses == Status.COMPLETED,
        )
        sums[person.seen_rows] += np.column_stack(facts)[seen] * person.weight
    terms = standing.terms
    line = np.linalg.solve((terms.T * weight) @ terms + np.eye(terms.shape[1]), terms.T @ sums)
    means = (sums + _PRIOR_WATCHERS * (terms @ line)) / (weight + _PRIOR_WATCHERS)[:, None]
    able = witnesses(people, catalog)
    rate = ((watchers + 0.5) / np.maximum(able + 1, watchers + 1)).astype(np.float32)
    table = np.column_stack(
        (np.log(rate) + 4, np.log((planners + 2) / (watchers + 6)), able / len(people), means)
    )
    return Records(rate, table.astype(np.float32))
