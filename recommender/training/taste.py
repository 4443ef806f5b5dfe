"""The taste space, in which franchises with the same fans lie close, and the map into it from content."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import linalg
from scipy.sparse import csr_array

from data.titles import Title
from recommender.model.arrays import Floats
from recommender.model.content import Content, Vocabulary, terms
from recommender.model.matrix import Matrix
from recommender.model.shelf import seasons_of
from recommender.training.corpus import Layout, Person, chunks

DIMENSIONS = 48
_MOST_WORDS = 4000
_CONTENT_PENALTY = 1.5


def fit_taste(people: Sequence[Person], layout: Layout, watch_rates: Floats, standing: Floats) -> Matrix:
    """Factors what people watched beyond what their years of watching, and fame, explain.

    Otherwise the space would mostly sort titles by age and audience, and every new hit would look alike.
    """
    slots = len(layout.slot_rows)
    years = seasons_of(layout.catalog)[layout.slot_rows] / 4
    bins, place = np.unique(years.astype(int), return_inverse=True)
    near = np.exp(-0.5 * ((years[:, None] - bins - 0.4) / 1.2) ** 2).astype(np.float32)
    rates, days = watch_rates[layout.slot_rows], layout.catalog.start_day[layout.slot_rows]
    gram = np.zeros((slots, slots), np.float32)
    for chunk in chunks(people):
        watched, liking = np.zeros((2, len(chunk), slots), np.float32)
        for row, person in enumerate(chunk):
            habits = layout.habits(person)
            watched[row, habits.slots], liking[row, habits.slots] = habits.watched, habits.liking
        offered = rates * (days <= np.array([person.settled_day for person in chunk])[:, None])
        expected = 1 - np.exp(-offered * ((watched @ near + 0.1) / (offered @ near + 0.1))[:, place] * 1.2)
        beyond = (
            (watched + 0.3 * liking - expected) * (offered > 0) / np.sqrt(watched.sum(1, keepdims=True) + 20)
        )
        gram += beyond.T @ beyond
    spread = np.sqrt(np.diag(gram) + 0.05)
    gram /= np.outer(spread, spread)
    fame = np.linalg.qr(standing[layout.slot_rows])[0]
    gram -= fame @ (fame.T @ gram)
    gram -= (gram @ fame) @ fame.T
    count = min(DIMENSIONS, slots)
    strengths, factors = linalg.eigh(gram, subset_by_index=(slots - count, slots - 1), overwrite_a=True)
    factors *= np.sqrt(strengths.clip(0)) ** 0.7
    return Matrix.of(factors / (np.linalg.norm(factors, axis=1, keepdims=True) + 1e-6))


def choose_vocabulary(titles: Sequence[Title]) -> Vocabulary:
    counts = Counter(term for title in titles for term in terms(title))
    common = [term for term, count in counts.most_common() if count >= 3]
    facts = [term for term in common if ":" in term]
    words = [term for term in common if ":" not in term and counts[term] < len(titles) / 5][:_MOST_WORDS]
    rarity = [0.0] * len(facts) + [np.log(len(titles) / counts[word]) for word in words]
    return Vocabulary(np.array(facts + words, np.str_), np.array(rarity, np.float32))


def fit_content(
    vocabulary: Vocabulary,
    read: Sequence[tuple[list[int], Floats]],
    taste: Floats,
    weights: Floats,
) -> Content:
    """A ridge regression over one title for each franchise, solved in its dual form."""
    places, values = zip(*read, strict=True)
    parts = (np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)]))
    inputs = csr_array(parts, shape=(len(read), len(vocabulary.terms))).toarray()
    kernel = inputs @ inputs.T + np.diag(_CONTENT_PENALTY / weights)
    return Content(vocabulary, Matrix.of(inputs.T @ linalg.solve(kernel, taste, assume_a="pos")))
