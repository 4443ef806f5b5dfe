import asyncio

from bot.blocking import run_blocking


def test_the_result_is_never_formatted():
    class Costly:
        formatted = False

        def __repr__(self):
            self.formatted = True
            return "costly"

    assert not run_blocking(asyncio.sleep(0, Costly())).formatted
