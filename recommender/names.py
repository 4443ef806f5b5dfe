"""Names reduced to plain words, so that spellings of one name compare equal, and an index of them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.titles import Title

MAIN_NAME, WHOLE_NAME = "!", "="
_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’]")
_WORD = re.compile(r"[^\W_]+")


def plain(name: str) -> str:
    """Lower case, without accents or punctuation: "Pokémon: I Choose You!" is "pokemon i choose you"."""
    folded = unicodedata.normalize("NFKD", name).casefold()
    return " ".join(_WORD.findall(_ACCENTS_AND_APOSTROPHES.sub("", folded)))


class NameIndex(NamedTuple):
    """Sorted keys, each with the rows that have it, so that all keys with one prefix are a single slice.

    A key is a word of a name, a name's initials, or a name without its spaces behind one of the two marks.
    """

    keys: NDArray[np.uint8]  # UTF-8, each followed by a newline
    key_starts: NDArray[np.int32]
    key_rows: NDArray[np.int32]
    key_row_starts: NDArray[np.int32]


def index_names(titles: Sequence[Title]) -> NameIndex:
    rows = defaultdict(list)
    for row, title in enumerate(titles):
        for key in () if title.is_adult else _keys(title):
            rows[key].append(row)
    keys = sorted(rows)
    lines = [f"{key}\n".encode() for key in keys]
    return NameIndex(
        keys=np.frombuffer(b"".join(lines), np.uint8),
        key_starts=np.cumsum([0, *map(len, lines)], dtype=np.int32),
        key_rows=np.fromiter(chain.from_iterable(rows[key] for key in keys), np.int32),
        key_row_starts=np.cumsum([0, *(len(rows[key]) for key in keys)], dtype=np.int32),
    )


def _keys(title: Title) -> set[str]:
    keys = {MAIN_NAME + plain(title.title).replace(" ", "")}
    for name in filter(None, (title.title, title.title_english, title.title_japanese, *title.synonyms)):
        words = plain(name).split()
        keys.update(words, [WHOLE_NAME + "".join(words)])
    for name in filter(None, (title.title, title.title_english)):
        # "Attack on Titan: Final Season" goes by "aot", too.
        words = plain(name.partition(": ")[0]).split()
        if len(words) > 2:
            keys.add("".join(word[0] for word in words))
    return keys
