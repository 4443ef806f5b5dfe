"""Places any title in the taste space from what its card on a season page says."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from data.titles import Title
from recommender.model.arrays import Floats
from recommender.model.matrix import Matrix

_WORD = re.compile(r"[a-z]{3,}")
_CREDIT = re.compile(r"\[written by mal rewrite\]|\(source:[^)]*\)")
_LENGTHS = (1, 6, 14, 27, 60)


def length_class(title: Title) -> str:
    is_short = 0 < (title.duration_min or 0) < 16
    return f"{title.type} {sum((title.episodes or 12) > bound for bound in _LENGTHS)} {is_short:d}"


def studio_key(name: str) -> str:
    """Sources differ in case, punctuation and whether they say "Studio"."""
    return re.sub(r"\W|\bstudios?\b", "", name.lower())


def terms(title: Title) -> list[str]:
    """Facts have a colon, which sets them apart from the synopsis's words."""
    kinds = sorted(
        {
            *(f"label:{label.lower()}" for label in title.labels),
            f"source:{(title.source or '').lower()}",
            f"length:{length_class(title)}",
        }
    )
    facts = {
        *kinds,
        # A fantasy from a light novel draws other people than its two halves would suggest.
        *map("+".join, combinations(kinds, 2)),
        *(f"studio:{studio_key(studio)}" for studio in title.studios),
    }
    words = _WORD.findall(_CREDIT.sub("", f"{title.title} {title.synopsis or ''}".lower()))
    return sorted(facts.union(word.removesuffix("s") for word in words))


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Frozen at training, so that a new title needs none."""

    terms: NDArray[np.str_]
    fact_weight: Floats  # where all of a synopsis together weighs 1; 0 for a word
    rarity: Floats  # of a word; 0 for a fact

    def read(self, titles: Sequence[Title]) -> list[tuple[list[int], Floats]]:
        """For each title, its terms' positions and weights."""
        position = {term: place for place, term in enumerate(self.terms.tolist())}
        read = []
        for title in titles:
            places = [position[term] for term in terms(title) if term in position]
            rarity = self.rarity[places]
            # The floor keeps the few words of a one-line synopsis from being taken too seriously.
            read.append((places, self.fact_weight[places] + rarity / max(float(rarity @ rarity), 200) ** 0.5))
        return read


@dataclass(frozen=True, eq=False)
class Content:
    """A linear map from terms to the taste space."""

    vocabulary: Vocabulary
    by_term: Matrix
    # Columns by dimensions: from the autoencoders' answers to the direction in which they rise.
    by_column: Matrix

    def embed(self, read: Sequence[tuple[list[int], Floats]]) -> Floats:
        taste = np.zeros((len(read), len(self.by_term.steps)), np.float32)
        for row, (places, weights) in enumerate(read):
            taste[row] = weights @ self.by_term.dense[places]
        return taste
