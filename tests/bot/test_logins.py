import pytest

from bot.logins import FREE_STARTS, LoginGuard, TokenRefusedError
from bot.watchdog import MOST_LOGINS_AN_HOUR
from tests.support.clock import FakeClock


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def start(tmp_path, clock):
    return lambda token="secret-token": LoginGuard(tmp_path / "logins.json", token, clock)


def test_a_day_of_instant_crashes_stays_under_discords_login_limit(start, clock):
    began, starts = clock(), 0
    while (clock() - began).days < 1:
        guard = start()
        clock.advance(seconds=guard.seconds_to_wait() + 1)
        guard.note_start()
        starts += 1
    assert starts > FREE_STARTS
    assert starts * (MOST_LOGINS_AN_HOUR + 1) < 1000


def test_a_clean_stop_or_a_new_token_ends_the_waiting(start):
    for _ in range(FREE_STARTS):
        assert start().seconds_to_wait() == 0
        start().note_start()
    assert start().seconds_to_wait() > 0
    assert start("another").seconds_to_wait() == 0
    start().note_settled()
    assert start().seconds_to_wait() == 0


def test_a_refused_token_is_remembered_for_an_hour_but_never_stored(start, clock, tmp_path):
    start().note_refusal()
    with pytest.raises(TokenRefusedError):
        start().seconds_to_wait()
    assert "secret-token" not in (tmp_path / "logins.json").read_text()
    clock.advance(hours=1)
    assert start().seconds_to_wait() == 0


@pytest.mark.parametrize("damage", [b"", b"[1]", b'{"credentials": 3}', b"\xff\xfe"])
def test_a_damaged_record_does_not_keep_the_bot_down(start, tmp_path, damage):
    (tmp_path / "logins.json").write_bytes(damage)
    assert start().seconds_to_wait() == 0
