"""Functions for a worker to import."""

import os
import signal
import time

from data.errors import InputError


def refuse():
    raise InputError("Not that.")


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def count_aloud(limit, *, progress):
    print("stray output")  # noqa: T201
    for number in range(limit):
        progress(str(number))
    return limit


def announce_and_spin(*, progress):
    progress(str(os.getpid()))
    while True:
        time.time()
