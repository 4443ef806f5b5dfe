import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process

import psutil
import pytest

from bot.workers import WorkerDiedError, Workers
from data.errors import InputError
from tests.support import worker_calls


@pytest.fixture
async def workers():
    async with Workers(idle_seconds=0.5) as opened:
        yield opened


async def ended(pid):
    for _ in range(500):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        await asyncio.sleep(0.01)
    return False


async def test_a_process_is_reused_at_low_priority_and_exits_when_idle(workers):
    workers.niceness = 10
    pid = await workers.run(os.getpid)
    assert await workers.run(os.getpid) == pid != os.getpid()
    assert await workers.run(os.nice, 0) == min(os.nice(0) + 10, 19)
    assert await ended(pid)
    assert await workers.run(len, b"x" * 5_000_000) == 5_000_000


async def test_errors_and_deaths_are_reported_and_the_next_call_works(workers):
    with pytest.raises(InputError) as raised:
        await workers.run(worker_calls.refuse)
    assert str(raised.value) == "Not that."
    with pytest.raises(WorkerDiedError):
        await workers.run(worker_calls.die)
    assert await workers.run(abs, -2) == 2


async def test_progress_arrives_in_order(workers):
    heard = []
    assert await workers.run_alone(worker_calls.count_aloud, 3, progress=heard.append) == 3
    assert heard == ["0", "1", "2"]


async def test_cancelling_kills_the_process(workers):
    pids = asyncio.Queue()
    call = asyncio.create_task(workers.run_alone(worker_calls.announce_and_spin, progress=pids.put_nowait))
    pid = int(await pids.get())
    call.cancel()
    assert await ended(pid)


async def test_a_busy_worker_ends_with_a_killed_parent():
    script = (
        "import asyncio, bot.workers, tests.support.worker_calls as calls;"
        "asyncio.run(bot.workers.Workers().run_alone(calls.announce_and_spin, progress=print))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    parent = await asyncio.create_subprocess_exec(sys.executable, "-uc", script, stdout=PIPE, env=environment)
    pid = int(await parent.stdout.readline())
    parent.kill()
    await parent.wait()
    assert await ended(pid)


async def test_a_process_is_killed_once(monkeypatch):
    killed, kill = [], Process.kill
    monkeypatch.setattr(Process, "kill", lambda process: (killed.append(process.pid), kill(process)))
    async with Workers() as workers:
        pid = await workers.run_alone(os.getpid)
    assert killed == [pid]
