"""Finding titles by what people type: any of their names, the beginning of one, initials, or a near miss."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from recommender.catalog import Catalog
from recommender.names import MAIN_NAME, WHOLE_NAME, plain

# A title earns up to 1 for holding the typed words, and these on top.
_MAIN_NAME, _OTHER_NAME, _BEGUN_NAME, _START, _TENFOLD_AUDIENCE = 0.6, 0.3, 0.2, 0.08, 0.13
_BEGUN_WORD, _MISSPELT_WORD = 0.85, 0.7
_LEAST_MATCH = 0.65
_LONGEST_TEXT = 300
_MOST_WORDS = 12
_MOST_CORRECTED_WORDS = 4
_LAST_LETTER = "\U0010ffff"


class TitleSearch:
    """Reads the catalogue's sorted keys in place, so it is quick to make. Adult titles have no keys."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._text = catalog.keys.data
        audience = np.log10(np.nan_to_num(catalog.members).clip(min=100))
        self._standing = (_TENFOLD_AUDIENCE * audience + _START * catalog.is_start).astype(np.float32)

    def find(self, text: str, limit: int = 25) -> list[int]:
        """Ids, best first. With nothing typed yet, the best-known starts."""
        words = plain(text[:_LONGEST_TEXT]).split()
        if not words:
            return [] if text.strip() else self._best(self._standing * self._catalog.is_start, limit)
        match = self._word_match(words[:_MOST_WORDS])
        first, after_exact, after_begun = self._places(WHOLE_NAME + "".join(words))
        match[self._rows(first, after_begun)] = 1 + _BEGUN_NAME
        match[self._rows(first, after_exact)] = 1 + _OTHER_NAME
        first, after_exact, _ = self._places(MAIN_NAME + "".join(words))
        match[self._rows(first, after_exact)] = 1 + _MAIN_NAME
        return self._best((match + self._standing) * (match >= _LEAST_MATCH), limit)

    def _word_match(self, words: list[str]) -> NDArray[np.float32]:
        """How much of the text each title holds, from 0 to 1. Longer words count for more."""
        total = np.zeros(len(self._catalog), np.float32)
        corrected = sorted(words, key=len)[-_MOST_CORRECTED_WORDS:]
        for word in words:
            match = np.zeros_like(total)
            for place in self._misspelt(word, is_unfinished=word == words[-1]) if word in corrected else ():
                match[self._rows(place, place + 1)] = _MISSPELT_WORD
            first, after_exact, after_begun = self._places(word)
            match[self._rows(first, after_begun)] = _BEGUN_WORD
            match[self._rows(first, after_exact)] = 1
            total += match * (len(word) + 2)
        total /= sum(len(word) + 2 for word in words)
        return total

    def _misspelt(self, word: str, *, is_unfinished: bool) -> list[int]:
        """The keys a slip or two away, among those that begin with either of the word's first two letters."""
        if len(word) < 4:
            return []
        places = []
        for letter in set(word[:2]):
            first, _, after = self._places(letter)
            keys = self._keys(first, after).split()
            beginnings = [key[: len(word)] for key in keys] if is_unfinished and len(word) > 4 else []
            for choices, slips in ((keys, 1 if len(word) < 8 else 2), (beginnings, 1)):
                near = process.extract(word, choices, scorer=OSA.distance, score_cutoff=slips, limit=40)
                places += [first + place for _, _, place in near]
        return places

    def _places(self, prefix: str) -> tuple[int, int, int]:
        """Where the keys with this prefix begin, where the one equal to it ends, and where they all end."""
        every = range(len(self._catalog.key_starts) - 1)
        first, after = (
            bisect_left(every, bound, key=lambda place: self._keys(place, place + 1))
            for bound in (prefix, prefix + _LAST_LETTER)
        )
        return first, first + (first < after and self._keys(first, first + 1) == prefix), after

    def _keys(self, first: int, after: int) -> str:
        starts = self._catalog.key_starts
        return str(self._text[starts[first] : starts[after]], "utf-8")[:-1]

    def _rows(self, first: int, after: int) -> NDArray[np.int32]:
        starts = self._catalog.key_row_starts
        return self._catalog.key_rows[starts[first] : starts[after]]

    def _best(self, scores: NDArray[np.floating], limit: int) -> list[int]:
        rows = np.flatnonzero(scores)
        if len(rows) > limit:
            rows = np.sort(rows[np.argpartition(-scores[rows], limit)[:limit]])
        return [int(self._catalog.ids[row]) for row in sorted(rows, key=lambda row: -scores[row])]
