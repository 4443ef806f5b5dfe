"""The taste space, in which franchises with the same fans lie close, and the maps into it."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array

from data.titles import Title
from recommender.model.arrays import Floats, Mask, Rows, of_length
from recommender.model.autoencoder import Autoencoder
from recommender.model.content import Content
from recommender.model.matrix import Matrix
from recommender.model.shelf import seasons_of
from recommender.model.standing import Standing
from recommender.training.corpus import Layout
from recommender.training.traits import near_marks
from recommender.training.vocabulary import choose_vocabulary

DIMENSIONS = 48
_CONTENT_PENALTY = 0.5
# What a genre means drifts, and the titles to be placed are newer than any that were learnt from.
_FADING_SEASONS = 40
_SEASONS_APART = 6
_STEPS_PER_DEVIATION = 8


class TasteTrainer:
    """Age and fame are set aside throughout. Otherwise every new hit would look alike."""

    def __init__(self, titles: Sequence[Title], layout: Layout, standing: Standing, rates: Floats) -> None:
        self._layout, self._seasons = layout, (seasons := seasons_of(layout.catalog))
        self._vocabulary = choose_vocabulary([titles[row] for row in layout.slot_rows])
        self.read = self._vocabulary.read(titles)
        # The taste of a little-watched franchise is mostly noise.
        self._trust = rates / (rates + 0.1)
        known = seasons[layout.slot_rows]
        nearness = near_marks(seasons, np.quantile(known, 0.02), known.max() + _SEASONS_APART, _SEASONS_APART)
        self._age_and_fame = np.hstack((standing.terms, nearness), dtype=np.float32)

    def fit_taste(self, twins: Sequence[Autoencoder]) -> Matrix:
        """The main directions in which the twins' vectors for franchises differ."""
        layout, rows = self._layout, self._layout.slot_rows
        columns = layout.column[rows]
        read = np.hstack([one.franchises.dense for one in twins])
        found = np.vstack([one.heads[0].dense for one in twins]).T[columns] * (columns >= 0)[:, None]
        vectors, aside = np.hstack((read / read.std(), found / found.std())), self._age_and_fame[rows]
        vectors -= aside @ (_regression(aside, self._trust[rows]) @ vectors)
        scatter = (vectors.T * self._trust[rows]) @ vectors
        strongest = (len(scatter) - DIMENSIONS, len(scatter) - 1)
        return Matrix.of(of_length(vectors @ linalg.eigh(scatter, subset_by_index=strongest)[1]))

    def fit_content(self, taste: Floats, is_known: Mask) -> Content:
        """From the rows that are known, and no others."""
        maps = self._by_term(taste, is_known), self._by_column(taste, is_known)
        return Content(self._vocabulary, *(Matrix.of(one, _STEPS_PER_DEVIATION) for one in maps))

    def _by_term(self, taste: Floats, is_known: Mask) -> Floats:
        """A ridge regression over one title for each franchise, solved in its dual form."""
        slots = np.flatnonzero(is_known[self._layout.slot_rows])
        rows = self._layout.slot_rows[slots]
        places, values = zip(*(self.read[row] for row in rows), strict=True)
        parts = (np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)]))
        inputs = csr_array(parts, shape=(len(rows), len(self._vocabulary.terms)))
        kernel = inputs @ inputs.T.toarray()
        kernel += self._age_and_fame[rows] @ self._age_and_fame[rows].T
        kernel[np.diag_indices(len(rows))] += _CONTENT_PENALTY / self._weights(rows)
        by_term: Floats = inputs.T @ linalg.solve(kernel, taste[slots], overwrite_a=True, assume_a="pos")
        return by_term

    def _by_column(self, taste: Floats, is_known: Mask) -> Floats:
        rows = self._layout.column_rows
        inputs = np.hstack((taste[self._layout.slot[rows]], self._age_and_fame[rows]))
        weights = np.zeros(len(rows), np.float32)
        weights[is_known[rows]] = self._weights(rows[is_known[rows]])
        return _regression(inputs, weights)[:DIMENSIONS].T.copy()

    def _weights(self, rows: Rows) -> Floats:
        ages = self._seasons[rows].max(initial=0) - self._seasons[rows]
        weights: Floats = self._trust[rows] * np.exp(-ages / np.float32(_FADING_SEASONS))
        return weights


def _regression(inputs: Floats, weights: Floats) -> Floats:
    """The matrix that turns any targets into their weighted least-squares coefficients."""
    weighed = inputs.T * weights
    return np.linalg.solve(weighed @ inputs + 0.05 * np.eye(len(weighed), dtype=np.float32), weighed)
