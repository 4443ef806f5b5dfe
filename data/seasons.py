"""The quarters in which anime air."""

import re
from dataclasses import dataclass
from datetime import date
from functools import total_ordering
from typing import Self

from data.errors import InputError

SEASON_NAMES = ("winter", "spring", "summer", "fall")
FIRST_YEAR = 1917
LAST_YEAR = 2100


@total_ordering
@dataclass(frozen=True, slots=True)
class Season:
    """Winter is January to March. Earlier seasons sort first."""

    year: int
    name: str

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read "2018-spring", "Spring 2018" or "autumn 2018"."""
        match sorted(re.findall(r"[0-9]+|[^\W\d_]+", text.casefold().replace("autumn", "fall"))):
            case [year, name] if name in SEASON_NAMES and re.fullmatch("[0-9]{4}", year):
                if not FIRST_YEAR <= int(year) <= LAST_YEAR:
                    raise InputError(f"Give a season between {FIRST_YEAR} and {LAST_YEAR}.")
                return cls(int(year), name)
        raise InputError("Write a season as winter, spring, summer or fall with its year, as in 2018-spring.")

    @classmethod
    def of(cls, day: date) -> Self:
        return cls(day.year, SEASON_NAMES[(day.month - 1) // 3])

    @property
    def number(self) -> int:
        """Consecutive seasons have consecutive numbers."""
        return self.year * 4 + SEASON_NAMES.index(self.name)

    @classmethod
    def numbered(cls, number: int) -> Self:
        return cls(number // 4, SEASON_NAMES[number % 4])

    @property
    def first_day(self) -> date:
        return date(self.year, SEASON_NAMES.index(self.name) * 3 + 1, 1)

    @property
    def label(self) -> str:
        return f"{self.name.title()} {self.year}"

    def next(self) -> Self:
        return self.numbered(self.number + 1)

    def previous(self) -> Self:
        return self.numbered(self.number - 1)

    def __lt__(self, other: Self) -> bool:
        return self.number < other.number

    def __str__(self) -> str:
        return f"{self.year}-{self.name}"
