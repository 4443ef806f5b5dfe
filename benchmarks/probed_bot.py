"""`aniparty`, unchanged but for a timer that prints how late its event loop lets it run."""

import asyncio
import re
import sys

from bot.cli.main import main

TICK_SECONDS = 0.005
PROGRAM = (sys.executable, "-P", __file__)


def stalls(log, since):
    """In seconds, each of those that ended after that moment of `time.monotonic`."""
    found = re.findall(r"^Stalled ([\d.]+) s until ([\d.]+)$", log, re.MULTILINE)
    return [float(late) for late, end in found if float(end) > since]


def _tick(loop, due):
    now = loop.time()
    if now - due > TICK_SECONDS:
        print(f"Stalled {now - due:.4f} s until {now:.4f}", flush=True)
    loop.call_at(now + TICK_SECONDS, _tick, loop, now + TICK_SECONDS)


class _ProbingPolicy(asyncio.DefaultEventLoopPolicy):
    def new_event_loop(self):
        loop = super().new_event_loop()
        loop.call_soon(_tick, loop, loop.time())
        return loop


if __name__ == "__main__":
    asyncio.set_event_loop_policy(_ProbingPolicy())
    sys.exit(main())
