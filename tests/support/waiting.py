import asyncio
import inspect
import time


async def eventually(condition, seconds=60):
    """Wait until a plain or async function returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        outcome = condition()
        if outcome := await outcome if inspect.isawaitable(outcome) else outcome:
            return outcome
        await asyncio.sleep(0.01)
    raise AssertionError(f"still false after {seconds} s")
