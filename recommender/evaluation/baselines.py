"""The textbook recommenders that the model has to beat."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.utils.extmath import randomized_svd

from data.lists import AnimeList
from data.titles import Title
from recommender.catalog import Catalog, in_catalog_order
from recommender.evaluation.protocol import watched
from recommender.prior import prior_scores

SVD_RANK = 6
_UNSCORED_RATING = 7.0
# A title's offset is taken as if this many more people had given it their usual score.
_OFFSET_DAMPING = 3


class Baselines:
    """Fitted on `lists`. With none, the site's audiences and scores stand in, and there is no SVD."""

    def __init__(self, catalog: Catalog, titles: Sequence[Title], lists: Sequence[AnimeList]) -> None:
        self._catalog = catalog
        words = TfidfVectorizer(analyzer=_content_words, dtype=np.float32)
        self._content = words.fit_transform(in_catalog_order(titles))
        lists = [seen for anime_list in lists if len(seen := watched(catalog, anime_list))]
        self._factors: NDArray[np.float32] | None = None
        if not lists:
            self._popularity = np.nan_to_num(catalog.members)
            site = prior_scores(catalog.members, catalog.score)
            self._offsets = site - np.average(site, weights=self._popularity + 1)
            return
        rows = np.concatenate([catalog.rows(anime_list.ids) for anime_list in lists])
        ratings = np.concatenate([_ratings(anime_list) for anime_list in lists])
        starts = np.cumsum([0, *map(len, lists)])
        matrix = csr_matrix((ratings, rows, starts), shape=(len(lists), len(catalog)))
        self._factors = randomized_svd(matrix, min(SVD_RANK, *matrix.shape), random_state=0)[2]
        self._popularity = np.bincount(rows, minlength=len(catalog)).astype(np.float32)
        is_scored = np.concatenate([anime_list.scores > 0 for anime_list in lists])
        above_own_mean = np.concatenate([anime_list.scores - _mean_score(anime_list) for anime_list in lists])
        totals = np.bincount(rows[is_scored], above_own_mean[is_scored], len(catalog))
        self._offsets = totals / (np.bincount(rows[is_scored], minlength=len(catalog)) + _OFFSET_DAMPING)

    def scores(self, shown: AnimeList) -> dict[str, NDArray[np.floating]]:
        """Each baseline's name, and its score for every row of the catalogue."""
        rows, ratings = self._catalog.rows(shown.ids), _ratings(shown)
        # Titles' vectors have length 1, so this orders them as their cosine to the profile does.
        content = self._content @ (self._content[rows].T @ ratings)
        scores = {"Most popular": self._popularity, "Content (cosine)": content}
        if self._factors is not None:
            collaborative = self._factors[:, rows] @ ratings @ self._factors
            scores["Collaborative (truncated SVD)"] = collaborative
            scores["Equal-weight hybrid"] = _from_0_to_1(content) + _from_0_to_1(collaborative)
        return scores

    def predict(self, shown: AnimeList, ids: NDArray[np.int32]) -> NDArray[np.floating]:
        """The person's mean plus the title's offset."""
        return np.clip(self._offsets[self._catalog.rows(ids)] + _mean_score(shown), 1, 10)


def _content_words(title: Title) -> list[str]:
    return [*title.labels, *title.studios, f"type {title.type}", f"source {title.source}"]


def _mean_score(anime_list: AnimeList) -> float:
    given = anime_list.scores[anime_list.scores > 0]
    return float(given.mean()) if len(given) else _UNSCORED_RATING


def _ratings(anime_list: AnimeList) -> NDArray[np.float32]:
    return np.where(anime_list.scores > 0, anime_list.scores, np.float32(_mean_score(anime_list)))


def _from_0_to_1(scores: NDArray[np.float32]) -> NDArray[np.floating]:
    return (scores - float(scores.min())) / (float(np.ptp(scores)) or 1)
