"""Printing figures, each with the conditions that it was taken in."""

import os
import platform
import time
from contextlib import contextmanager

import numpy as np
import psutil


def ms(seconds):
    return f"{seconds * 1000:,.1f} ms" if seconds < 0.1 else f"{seconds * 1000:,.0f} ms"


def secs(seconds):
    return f"{seconds:,.2f} s"


def megabytes(size):
    return f"{size / 1e6:,.0f} MB"


def p95(times):
    return np.percentile(times, 95)


def note(what, figure):
    print(f"- {what}: {figure}", flush=True)


def at_most(what, value, limit, unit):
    note(what, f"{unit(value)} (at most {unit(limit)}: {'met' if value <= limit else 'MISSED'})")


def at_least(what, value, limit):
    note(what, f"{value:,.0f} (at least {limit:,}: {'met' if value >= limit else 'MISSED'})")


def tail_at_most(what, times, limit):
    at_most(f"{what}; median {ms(np.median(times))}, 95th percentile of {len(times)}", p95(times), limit, ms)


def medians(heading, rows, unit):
    """`rows` maps each row's name to the times taken under each column's name."""
    columns = list(next(iter(rows.values())))
    lines = [[heading, *columns], ["---"] * (len(columns) + 1)]
    lines += [[name, *(unit(np.median(row[column])) for column in columns)] for name, row in rows.items()]
    print("", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True)


def describe_machine():
    memory = psutil.virtual_memory().total / 1e9
    system = f"{platform.system()} {platform.machine()}"
    return f"{system}, {os.cpu_count()} cores, {memory:.0f} GB, Python {platform.python_version()}"


def _others_cpu_seconds():
    """Right only while no child is running, because a child's time is counted when it ends."""
    machine = psutil.cpu_times()
    return machine.user + machine.nice + machine.system - sum(os.times()[:4])


@contextmanager
def section(name):
    print(f"\n## {name}\n", flush=True)
    began, load, others = time.perf_counter(), os.getloadavg()[0], _others_cpu_seconds()
    yield
    took = time.perf_counter() - began
    print(
        f"\nTook {took:.0f} s. Load average {load:.1f} before and {os.getloadavg()[0]:.1f} after; "
        f"other programs used {max(0, _others_cpu_seconds() - others) / took:.2f} cores."
    )
