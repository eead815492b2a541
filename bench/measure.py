"""Readings of a process, and their Markdown."""

import os
import platform
import statistics
import time
from collections.abc import Iterable, Sequence
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time of all threads. This is clock_getcpuclockid(3), which Python lacks."""
    return time.clock_gettime(~pid << 3 | 2)


def resident_mib(pid: int) -> float:
    return mib(f"/proc/{pid}/status", "VmRSS")


def peak_mib(pid: int) -> float:
    return mib(f"/proc/{pid}/status", "VmHWM")


def hardware() -> str:
    processor = proc_field("/proc/cpuinfo", "model name") or "unknown processor"
    memory = mib("/proc/meminfo", "MemTotal") / 1024
    return (
        f"{len(os.sched_getaffinity(0))} cores of {processor} ({platform.machine()}), {memory:.0f} GiB, Linux"
    )


def mib(path: str, name: str) -> float:
    return int(proc_field(path, name).removesuffix("kB")) / 1024


def proc_field(path: str, name: str) -> str:
    fields = (line.partition(":") for line in Path(path).read_text().splitlines())
    return next((value.strip() for key, _, value in fields if key.strip() == name), "")


def spread(values: Iterable[float], digits: int = 1) -> str:
    """The median, then the least and the greatest."""
    ordered = sorted(values)
    return f"{statistics.median(ordered):.{digits}f} ({ordered[0]:.{digits}f} to {ordered[-1]:.{digits}f})"


def percentile(values: Sequence[float], rank: int) -> float:
    return statistics.quantiles(values, n=100, method="inclusive")[rank - 1]


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [head, ["---"] * len(head), *rows])
