"""How a job tells a front end how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""What is being done, how many steps are done, and how many there are."""


def quietly(what: str, done: int, total: int) -> None:
    """For work that nobody watches."""
