"""Runs a coroutine from plain code."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

Outcome = TypeVar("Outcome")


def run_blocking(work: Awaitable[Outcome]) -> Outcome:
    """Use it in place of `asyncio.run` when the result is large.

    Early releases of Python 3.11 format the main task's result as text while they restore the signal handler,
    which for every stored list takes half a minute. So the result does not travel in the task.
    """
    outcomes: list[Outcome] = []

    async def keep() -> None:
        outcomes.append(await work)

    asyncio.run(keep())
    return outcomes.pop()
