"""Made-up titles that no starter knows, and lists whose tastes only training can reveal."""

import random
from datetime import date

from data.lists import AnimeList, Status, TrainingList
from data.titles import Title

CIRCLES, CIRCLE_SIZE = 6, 25
FIRST_ID = 900_000


def crowd_titles():
    """Alike in all but name, so that their content gives no hint."""
    chance = random.Random(0)
    return [
        Title(
            FIRST_ID + number,
            "".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=12)),
            type="TV",
            episodes=12,
            year=2025,
            season="spring",
            start_date="2025-04-01",
            genres=("Comedy",),
            score=7.8,
            members=200_000,
            relations_known=True,
        )
        for number in range(CIRCLES * CIRCLE_SIZE)
    ]


def crowd_lists(count, seed=0):
    """Each person keeps to one circle of titles."""
    chance = random.Random(seed)

    def person(circle):
        first = FIRST_ID + circle * CIRCLE_SIZE
        ids = chance.sample(range(first, first + CIRCLE_SIZE), 20)
        return AnimeList.of((anime_id, chance.randint(6, 10), Status.COMPLETED) for anime_id in ids)

    return [TrainingList(person(number % CIRCLES), date(2026, 12, 1)) for number in range(count)]
