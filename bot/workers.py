"""Runs functions in other processes, so that neither their time nor their memory is the bot's.

The standard process pool cannot stop a call that is running, and its processes outlive a killed parent.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self, TypeVar, TypeVarTuple

from bot.worker_process import HEADER, pack
from data.errors import AniPartyError

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")
Progress = Callable[[str], None]

_POOL_SIZE = 2
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class WorkerDiedError(AniPartyError):
    """The process ended without answering."""


class Workers:
    """Functions must be importable, and their arguments, results and errors picklable.

    Processes start on demand. Cancelling a call kills its process.
    """

    def __init__(self, idle_seconds: float = 15) -> None:
        self.niceness = 0  # raised by the bot, whose answers come first; a one-off command has no rival
        self._idle_seconds = idle_seconds
        self._slots = asyncio.Semaphore(_POOL_SIZE)
        self._idle: dict[Process, asyncio.TimerHandle] = {}
        self._started: set[Process] = set()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for process in self._started:
            self._stop(process)
        await asyncio.gather(*(process.wait() for process in self._started))

    async def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """For calls of a second or so, which share a few processes that exit when idle."""
        async with self._slots:
            process = self._take_idle() or await self._start()
            answer = await self._call(process, function, arguments, None)
            loop = asyncio.get_running_loop()
            self._idle[process] = loop.call_later(self._idle_seconds, self._stop, process)
        result: Result = _unwrap(*answer)
        return result

    async def run_alone(
        self, function: Callable[..., Result], *arguments: object, progress: Progress | None = None
    ) -> Result:
        """For long or large calls: a process of its own, which holds up no other and exits straight after.

        With `progress`, the function is given a `progress` argument whose calls arrive here.
        """
        process = await self._start()
        answer = await self._call(process, function, arguments, progress)
        self._stop(process)
        result: Result = _unwrap(*answer)
        return result

    async def _start(self) -> Process:
        environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        # -P keeps the current folder off the path, where a folder named `data` would shadow ours.
        command = (sys.executable, "-P", "-m", "bot.worker_process", str(self.niceness))
        process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=environment)
        self._started = {each for each in self._started if each.returncode is None} | {process}
        return process

    def _take_idle(self) -> Process | None:
        while self._idle:
            process, timer = self._idle.popitem()
            timer.cancel()
            if process.returncode is None:
                return process
        return None

    def _stop(self, process: Process) -> None:
        if timer := self._idle.pop(process, None):
            timer.cancel()
        assert process.stdin
        # A second kill could collect the dead process before asyncio does, which then logs a warning.
        if not process.stdin.is_closing():
            with suppress(ProcessLookupError):
                process.kill()
            process.stdin.close()

    async def _call(
        self, process: Process, function: object, arguments: object, progress: Progress | None
    ) -> tuple[str, Any]:
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(pack((function, arguments, progress is not None)))
            await process.stdin.drain()
            while True:
                (size,) = HEADER.unpack(await process.stdout.readexactly(HEADER.size))
                kind, value = pickle.loads(await process.stdout.readexactly(size))
                if kind != "progress":
                    return kind, value
                if progress:
                    progress(value)
        except (asyncio.IncompleteReadError, ConnectionError):
            self._stop(process)
            raise WorkerDiedError(
                "A worker process was stopped, most likely for lack of memory; free some and try again."
            ) from None
        except BaseException:
            self._stop(process)
            raise


def _unwrap(kind: str, value: Any) -> Any:  # noqa: ANN401
    if kind == "error":
        raise value
    return value
