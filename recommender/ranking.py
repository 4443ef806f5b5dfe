"""The one way in to the model: lists and filters go in, and picks come out."""

from collections.abc import Collection, Sequence
from datetime import date

import numpy as np

from data.filters import Filters
from data.limits import MAX_PICKS, PICKS_PER_PAGE
from data.lists import AnimeList
from data.picks import Pick, Ranking
from recommender.groups import group_worth, most_promising_first
from recommender.index import Index
from recommender.likeness import likeness
from recommender.model.appraisal import Appraisal, appraise
from recommender.model.arrays import Floats, Mask, Rows, best_first, first_of_each, positions
from recommender.model.model import Model
from recommender.model.viewer import Viewer, rough_worth, viewers_of
from recommender.pages import LOOK_AHEAD, varied_order
from recommender.reasons import reasons
from recommender.rules import eligible, filter_to_loosen

SHORTLIST = 160
FEW_PICKS = 2 * PICKS_PER_PAGE


class Ranker:
    """Holds no state between calls, so threads can share it. An empty list is a member without one."""

    def __init__(self, model: Model, index: Index) -> None:
        self._model, self._index, self.catalog = model, index, index.catalog

    def rank(
        self,
        lists: Sequence[AnimeList],
        filters: Filters,
        *,
        today: date,
        count: int = MAX_PICKS,
        vetoed: Collection[int] = (),
        among: Collection[int] | None = None,
    ) -> Ranking:
        """What the group should watch, of all titles or only those `among` some ids."""
        allowed = None if among is None else self._mask(among)
        is_eligible = eligible(self.catalog, lists, filters, today, vetoed)
        pool = np.flatnonzero(is_eligible if allowed is None else is_eligible & allowed)
        viewers = self._viewers(lists)
        voters = [place for place, viewer in enumerate(viewers) if len(viewer.anime_list)] or [0]
        rough = rough_worth([viewers[place] for place in voters], pool, self.catalog, self._index.shelf)
        rows = self._shortlist(pool, rough, count)
        appraisal = appraise(self._model, self._index, viewers, rows)
        votes = Appraisal._make(part[voters] for part in appraisal)
        order = most_promising_first(self._one_per_franchise(rows, group_worth(votes)), votes)
        is_few, order = len(order) < FEW_PICKS, order[: count + LOOK_AHEAD]
        order = order[varied_order(likeness(rows[order], rows[order], self._index), count)]
        picks = self._picks(viewers[: len(lists)], rows[order], appraisal.predicted[:, order])
        return Ranking(
            picks, filter_to_loosen(self.catalog, lists, filters, today, vetoed, allowed) if is_few else None
        )

    def similar(
        self,
        anime_id: int,
        lists: Sequence[AnimeList],
        filters: Filters,
        *,
        today: date,
        count: int = MAX_PICKS,
        vetoed: Collection[int] = (),
    ) -> Ranking:
        """Titles like this one, from other franchises, that the given members have not seen."""
        row = self.catalog.rows([anime_id])
        if row[0] < 0:
            return Ranking(())
        is_other = self.catalog.franchise != self.catalog.franchise[row]
        pool = np.flatnonzero(eligible(self.catalog, lists, filters, today, vetoed) & is_other)
        standing = self._index.shelf.standing
        # A known title, about as good as this one, goes ahead of an obscure one that is only as alike.
        fame, merit = np.log(standing.audience[pool].clip(max=300_000)), standing.score[pool]
        closeness = (
            likeness(pool, row, self._index)[:, 0] + 0.06 * fame + 0.15 * merit.clip(max=standing.score[row])
        )
        order = self._one_per_franchise(pool, closeness)
        is_few, rows = len(order) < FEW_PICKS, pool[order[:count]]
        viewers = self._viewers(lists)
        predicted = appraise(self._model, self._index, viewers, rows).predicted
        loosen = filter_to_loosen(self.catalog, lists, filters, today, vetoed, is_other) if is_few else None
        return Ranking(self._picks(viewers[: len(lists)], rows, predicted), loosen)

    def predict(self, anime_list: AnimeList, anime_ids: Sequence[int]) -> list[float]:
        """The scores this person would give. A title that the catalogue lacks gets their average."""
        viewers, rows = self._viewers([anime_list]), self.catalog.rows(anime_ids)
        predicted = np.full(len(rows), viewers[0].opinions.mean)
        predicted[rows >= 0] = appraise(self._model, self._index, viewers, rows[rows >= 0]).predicted[0]
        return [float(score) for score in predicted]

    def scores(self, anime_list: AnimeList) -> Floats:
        """Higher for rows that this person is offered sooner if no rule applies; -inf if seen or far down."""
        viewers, scores = self._viewers([anime_list]), np.full(len(self.catalog), -np.inf, np.float32)
        pool = np.flatnonzero(~self._mask(anime_list.ids[anime_list.seen].tolist()))
        rows = pool[best_first(rough_worth(viewers, pool, self.catalog, self._index.shelf), 5 * SHORTLIST)]
        appraisal = appraise(self._model, self._index, viewers, rows)
        order = most_promising_first(best_first(group_worth(appraisal), len(rows)), appraisal)
        scores[rows[order]] = -np.arange(len(order))
        return scores

    def _viewers(self, lists: Sequence[AnimeList]) -> list[Viewer]:
        """Nobody at all is ranked for as one person without a list."""
        return viewers_of(
            lists or [AnimeList.of()], self.catalog, self._index.shelf, self._model.starter.crowd
        )

    def _mask(self, ids: Collection[int]) -> Mask:
        mask, rows = np.zeros(len(self.catalog), np.bool_), self.catalog.rows(list(ids))
        mask[rows[rows >= 0]] = True
        return mask

    def _shortlist(self, pool: Rows, rough: Floats, count: int) -> Rows:
        """Large franchises cannot crowd it: it always holds `count` of them, if the pool does."""
        rows = pool[best_first(rough, SHORTLIST)]
        if len(rows) < len(pool) and len(np.unique(self.catalog.franchise[rows])) < max(count, FEW_PICKS):
            rows = np.union1d(rows, pool[self._one_per_franchise(pool, rough)[: max(count, FEW_PICKS)]])
        return rows

    def _one_per_franchise(self, rows: Rows, worth: Floats) -> Rows:
        order = best_first(worth, len(rows))
        return order[first_of_each(self.catalog.franchise[rows[order]])]

    def _picks(self, viewers: Sequence[Viewer], rows: Rows, predicted: Floats) -> tuple[Pick, ...]:
        ids, crowd = self.catalog.ids[rows], self._model.starter.crowd
        because = list(zip(*reasons(viewers, rows, self._index, crowd), strict=True)) or [()] * len(rows)
        planned_by, seen_by = [list[int]() for _ in rows], [list[int]() for _ in rows]
        for member, viewer in enumerate(viewers):
            entries = positions(viewer.anime_list.ids, ids)
            for place in np.flatnonzero(entries >= 0).tolist():
                (seen_by if viewer.opinions.watched[entries[place]] else planned_by)[place].append(member)
        scores = predicted[: len(viewers)].T.astype(np.float64).round(1).tolist()
        return tuple(
            Pick(
                anime_id,
                tuple(scores[place]),
                because[place],
                tuple(planned_by[place]),
                tuple(seen_by[place]),
            )
            for place, anime_id in enumerate(ids.tolist())
        )
