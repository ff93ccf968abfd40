"""Keeps every core busy, and measures whether it was."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

CORES = len(os.sched_getaffinity(0))

# Sweeps more memory than a core's caches hold. It ends with its parent, however that dies.
SPINNER = """
import os, sys
os.nice(int(sys.argv[2]))
memory = bytearray(32 << 20)
while os.getppid() == int(sys.argv[1]):
    memory.reverse()
"""


@dataclass
class Usage:
    busy_percent: float = 0  # set when the load ends


def read_ticks() -> tuple[int, int]:
    """The idle ticks and all ticks of the cores that this process may use."""
    names = {f"cpu{core}" for core in os.sched_getaffinity(0)}
    lines = [line.split() for line in Path("/proc/stat").read_text().splitlines()]
    rows = [[int(field) for field in line[1:9]] for line in lines if line[0] in names]
    return sum(row[3] + row[4] for row in rows), sum(sum(row) for row in rows)


@contextmanager
def busy_cores(niceness: int | None) -> Iterator[Usage]:
    """Runs a spinner for each core; none, if `niceness` is None."""
    usage = Usage()
    with ExitStack() as stack:
        for _ in range(0 if niceness is None else CORES):
            command = [sys.executable, "-c", SPINNER, str(os.getpid()), str(niceness)]
            spinner = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(spinner.kill)
        idle_before, all_before = read_ticks()
        yield usage
        idle, total = read_ticks()
        usage.busy_percent = 100 - 100 * (idle - idle_before) / max(total - all_before, 1)
