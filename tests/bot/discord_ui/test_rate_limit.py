import tracemalloc

import pytest

from bot.discord_ui.rate_limit import PerMinute
from data.errors import InputError
from tests.support.clock import FakeClock


def test_the_window_slides_and_refusals_do_not_count():
    clock = FakeClock()
    limit = PerMinute(2, "things", clock)
    limit.spend(1)
    clock.advance(seconds=40)
    limit.spend(1)
    with pytest.raises(InputError, match="try again in 20 s"):
        limit.spend(1)
    limit.spend(2)
    clock.advance(seconds=20)
    limit.spend(1)
    with pytest.raises(InputError, match="try again in 40 s"):
        limit.spend(1)


def test_people_who_have_gone_take_no_memory():
    clock = FakeClock()
    limit = PerMinute(6, "things", clock)
    tracemalloc.start()
    for user_id in range(5000):
        limit.spend(user_id)
        clock.advance(seconds=1)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 100_000
