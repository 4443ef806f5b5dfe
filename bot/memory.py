"""How much memory new work may take."""

from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")


def available_memory(cgroup: Path = _CGROUP) -> int:
    """In bytes. Inside a container the machine's figure ignores the container's own limit."""
    available: int = psutil.virtual_memory().available
    try:
        limit = int((cgroup / "memory.max").read_text())
        usage = dict(line.split() for line in (cgroup / "memory.stat").read_text().splitlines())
    except (OSError, ValueError):  # no control group, or its limit is "max"
        return available
    return min(available, limit - int(usage["anon"]))
