"""These run on a loop whose time jumps ahead, so they check exact times and take none."""

import asyncio
import selectors

import pytest

from scraper.errors import BudgetSpentError, ThrottledError
from scraper.limiter import BURST, Errand, Limiter, Priority
from tests.support.clock import FakeClock


class JumpingLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        loop = self
        self.now = 0.0

        class Selector(selectors.SelectSelector):
            def select(self, timeout=None):
                assert timeout is not None, "everyone is waiting for something that will never happen"
                loop.now += timeout + 1e-9
                return []

        super().__init__(Selector())

    def time(self):
        return self.now


def simulate(scene):
    clock = FakeClock()
    with asyncio.Runner(loop_factory=JumpingLoop) as runner:

        async def play():
            return await scene(Limiter(2, clock), clock)

        return runner.run(play())


async def granted(limiter, errand=None, *, asker=None, after=0):
    await asyncio.sleep(after)
    await limiter.acquire(errand or Errand(Priority.WAITING, asker))
    return round(asyncio.get_running_loop().time(), 3)


def background():
    return Errand(Priority.BACKGROUND)


def test_after_the_burst_requests_go_at_the_rate():
    async def scene(limiter, _):
        return await asyncio.gather(*(granted(limiter, after=100) for _ in range(BURST + 3)))

    assert sorted(simulate(scene)) == [100] * BURST + [100.5, 101, 101.5]


def test_background_work_gets_a_quarter_of_the_rate_and_none_of_the_burst():
    async def scene(limiter, _):
        chores = [await granted(limiter, background()) for _ in range(4)]
        return chores, await asyncio.gather(*(granted(limiter) for _ in range(BURST)))

    assert simulate(scene) == ([0, 2, 4, 6], [6] * BURST)


def test_background_work_waits_until_people_are_served_and_the_burst_is_back():
    async def scene(limiter, _):
        people = [granted(limiter) for _ in range(BURST)] + [granted(limiter, after=0.2) for _ in range(2)]
        return await asyncio.gather(granted(limiter, background(), after=0.1), *people)

    chore, *people = simulate(scene)
    assert (max(people), chore) == (1, 9)


def test_a_flood_does_not_hold_up_someone_else():
    async def scene(limiter, _):
        flood = [granted(limiter, asker="flooder") for _ in range(150)]
        return await asyncio.gather(*(granted(limiter, asker="other", after=3.1) for _ in range(3)), *flood)

    assert sorted(simulate(scene)[:3]) == [3.5, 4, 4.5]


def test_joining_a_flooders_errand_brings_it_forward():
    async def scene(limiter, _):
        shared = Errand(Priority.WAITING, "flooder")
        asyncio.get_running_loop().call_later(1.1, shared.join, "other")
        flood = [granted(limiter, asker="flooder") for _ in range(50)]
        return await asyncio.gather(*flood, granted(limiter, shared, after=0.1))

    *flood, shared = simulate(scene)
    assert shared == 1.5
    assert max(flood) == (51 - BURST) / 2


def test_a_cancelled_request_spends_nothing():
    async def scene(limiter, _):
        await asyncio.gather(*(granted(limiter) for _ in range(BURST)))
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(granted(limiter), 0.1)
        return await granted(limiter)

    assert simulate(scene) == 0.5


def test_pauses_grow_with_each_refusal_and_an_answer_resets_them():
    async def scene(limiter, _):
        pauses = []
        for answered in (False, False, False, False, False, True, False):
            limiter.refused(0)
            limiter.refused(0)
            pauses.append(round(limiter.pause))
            await asyncio.sleep(limiter.pause + 1)
            if answered:
                limiter.answered()
        return pauses

    assert simulate(scene) == [3, 12, 30, 60, 120, 120, 3]


def test_a_long_pause_fails_the_queue_and_newcomers_until_it_is_nearly_over():
    async def scene(limiter, _):
        asyncio.get_running_loop().call_later(0.1, limiter.refused, 60)
        queue = [granted(limiter) for _ in range(BURST + 1)]
        late = [granted(limiter, after=30), granted(limiter, after=31)]
        return await asyncio.gather(*queue, *late, return_exceptions=True)

    *_, queued, too_early, in_time = simulate(scene)
    assert (type(queued), type(too_early), in_time) == (ThrottledError, ThrottledError, 60.1)


def test_a_pause_ends_when_the_date_moves_on():
    async def scene(limiter, clock):
        limiter.refused(10**9)
        pause = limiter.pause
        clock.advance(hours=1)
        return pause, await granted(limiter)

    assert simulate(scene) == (3600, 0)


def test_an_errand_cannot_pass_its_budget():
    async def scene(limiter, _):
        errand = Errand(Priority.BACKGROUND, budget=2)
        await granted(limiter, errand)
        await granted(limiter, errand)
        with pytest.raises(BudgetSpentError):
            await granted(limiter, errand)
        return errand.sent

    assert simulate(scene) == 2
