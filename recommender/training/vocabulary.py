"""Chooses the terms by which titles are described, and what each weighs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from data.titles import Title
from recommender.model.content import Vocabulary, terms

_MOST_WORDS = 4000
_FEWEST_TITLES, _FEWEST_FOR_A_PAIR = 3, 6
_FACT_WEIGHT, _PAIR_WEIGHT = 0.45, 0.3


def choose_vocabulary(titles: Sequence[Title]) -> Vocabulary:
    counts = Counter(term for title in titles for term in terms(title))
    common = [term for term, count in counts.most_common() if count >= _FEWEST_TITLES]
    facts = [term for term in common if term.count(":") == 1]
    pairs = [term for term in common if term.count(":") > 1 and counts[term] >= _FEWEST_FOR_A_PAIR]
    words = [term for term in common if ":" not in term and counts[term] < len(titles) / 5][:_MOST_WORDS]
    weights = np.repeat((_FACT_WEIGHT, _PAIR_WEIGHT, 0), (len(facts), len(pairs), len(words)))
    rarity = [0.0] * len(facts + pairs) + [np.log(len(titles) / counts[word]) for word in words]
    return Vocabulary(np.array(facts + pairs + words, np.str_), weights.astype("f4"), np.array(rarity, "f4"))
