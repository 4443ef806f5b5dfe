"""Ranking five people, beside what two well-known methods need just to score them."""

import time

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits

from benchmarks.figures import at_most, ms, note, secs, tail_at_most
from benchmarks.rig import expect
from bot.app import open_app
from data.filters import Filters
from data.limits import MAX_PICKS
from data.tables.lists import read_lists
from recommender.evaluation.baselines import SVD_RANK
from tests.support.app import make_settings

GROUPS = 200
SVD_REQUESTS = 3
FILTERS = Filters.parse({"exclude": "horror", "max_episodes": 60, "from_year": 1995})


async def against_peers(rig):
    async with rig.host() as host, open_app(make_settings(host.data_dir)) as app:
        ranker = await app.library.ranker()
    catalog, today = ranker.catalog, app.clock().date()
    groups = [rig.tables.lists[5 * number : 5 * number + 5] for number in range(GROUPS)]
    training = _ratings(catalog, [each.anime_list for each in read_lists(rig.tables.training_paths[0])])

    def rank(lists):
        expect(len(ranker.rank(lists, FILTERS, today=today).picks) == MAX_PICKS, "too few picks")

    score_by_als = _als(training)
    ours, theirs = [], []
    with threadpool_limits(1):
        for lists in groups:  # in turns, so that a busy machine slows both alike
            ours.append(_seconds(rank, lists))
            theirs.append(_seconds(score_by_als, _ratings(catalog, lists)))
    tail_at_most(f"AniParty, {MAX_PICKS} picks with rules, reasons and filters", ours, 0.025)
    note("implicit ALS, 256 factors, scores only; median", ms(np.median(theirs)))
    at_most("AniParty's median over ALS's", np.median(ours) / np.median(theirs), 2, "{:.2f}".format)
    dense = training.toarray()
    classic = [_seconds(_score_by_svd, dense, _ratings(catalog, lists)) for lists in groups[:SVD_REQUESTS]]
    size = "{:,} by {:,}".format(*dense.shape)
    note(f"Rank-{SVD_RANK} SVD of the dense {size} matrix, on all cores; median", secs(np.median(classic)))


def _seconds(function, *arguments):
    began = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - began


def _ratings(catalog, lists):
    """People by titles. What was watched but not scored counts as a 7."""
    seen = [each.where(each.seen & (catalog.rows(each.ids) >= 0)) for each in lists]
    scores = np.concatenate([each.scores for each in seen])
    rows = catalog.rows(np.concatenate([each.ids for each in seen]))
    starts = np.cumsum([0, *map(len, seen)])
    return csr_matrix((np.where(scores > 0, scores, 7), rows, starts), (len(seen), len(catalog)), np.float32)


def _als(training):
    """One pass of training will do, since the time to score does not depend on how good the factors are."""
    from implicit.als import AlternatingLeastSquares  # only this part needs the `bench` extra

    with threadpool_limits(1, "blas"):
        model = AlternatingLeastSquares(factors=256, iterations=1, random_state=0, use_gpu=False)
        model.fit(training, show_progress=False)
    model.num_threads = 1

    def score(ratings):
        return model.recalculate_user(np.arange(ratings.shape[0]), ratings) @ model.item_factors.T

    return score


def _score_by_svd(dense, ratings):
    people, weights, titles = svds(np.vstack([dense, ratings.toarray()]), SVD_RANK, rng=0)
    return people[-ratings.shape[0] :] * weights @ titles
