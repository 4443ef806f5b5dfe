"""An anime list as the three BLOB columns `ids`, `scores` and `statuses`."""

import numpy as np

from data.lists import AnimeList


def pack_list(anime_list: AnimeList) -> tuple[bytes, bytes, bytes]:
    return (
        anime_list.ids.astype("<i4").tobytes(),
        anime_list.scores.astype("<f4").tobytes(),
        anime_list.statuses.astype("u1").tobytes(),
    )


def unpack_list(ids: bytes, scores: bytes, statuses: bytes) -> AnimeList:
    return AnimeList(np.frombuffer(ids, "<i4"), np.frombuffer(scores, "<f4"), np.frombuffer(statuses, "u1"))
