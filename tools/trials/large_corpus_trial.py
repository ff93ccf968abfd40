"""Usage: large_corpus_trial.py CORPUS [OPTION OF RUN]...

Prints the page of `tools/report large-corpus`: `run` on a corpus, and on ten distinct copies of it.
Exits with 1 if the time grows too fast, or the memory by more than twice what the run file does.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from pages import paragraph, table

INSTALL = Path(__file__).resolve().parents[1] / "install"
COPIES, MOST_TIME_RATIO, MOST_MEMORY_PER_FILE_BYTE = 10, 12, 2
GENERATOR_BYTE = 9  # the header's third word names the tool that wrote the module


@dataclass
class Cost:
    shaders: int
    cpu_seconds: float
    peak_bytes: int
    file_bytes: int

    def row(self) -> tuple[str, ...]:
        sizes = (f"{size / 2**20:.1f} MiB" for size in (self.peak_bytes, self.file_bytes))
        return (f"{self.shaders:,}", f"{self.cpu_seconds:.1f} s", *sizes)


def copy_corpus(corpus: Path, folder: Path, copies: int) -> None:
    for path in corpus.rglob("*.spv"):
        module = bytearray(path.read_bytes())
        for copy in range(copies):
            target = folder / str(copy) / path.relative_to(corpus)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(module)
            module[GENERATOR_BYTE] = (module[GENERATOR_BYTE] + 1) % 256


def measure(bench: Path, folder: Path, options: list[str]) -> Cost:
    """The kernel's own peak would be that of the largest child, so the suite's is polled."""
    out = folder.with_suffix(".json")
    child = subprocess.Popen([bench, "run", folder, "--out", out, *options],
                             stdout=subprocess.DEVNULL)
    peak = 0
    while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
        mark = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
        peak = int(mark[1]) * 1024 if mark else peak
        time.sleep(0.02)
    _, status, usage = ended
    if status:
        sys.exit(f"sinter-bench run failed on {folder}")
    shaders = json.loads(out.read_text())["corpus"]["measured"]
    return Cost(shaders, usage.ru_utime + usage.ru_stime, peak, out.stat().st_size)


def main() -> int:
    corpus, options = Path(sys.argv[1]), sys.argv[2:]
    costs = []
    with tempfile.TemporaryDirectory() as work:
        subprocess.run([INSTALL, work], check=True, stdout=sys.stderr)
        revision = json.loads(Path(work, "share/sinter/build.json").read_text())["revision"][:12]
        for copies in (1, COPIES):
            folder = Path(work, f"copies-{copies}")
            copy_corpus(corpus, folder, copies)
            costs.append(measure(Path(work, "bin/sinter-bench"), folder, options))
    small, large = costs
    ratio = large.cpu_seconds / small.cpu_seconds
    memory = (large.peak_bytes - small.peak_bytes) / (large.shaders - small.shaders)
    stored = (large.file_bytes - small.file_bytes) / (large.shaders - small.shaders)
    command = " ".join(["sinter-bench run --out FILE", *options])
    parts = [
        "# A corpus ten times as large",
        paragraph(f"Written by tools/report large-corpus at revision {revision}, on "
                  f"{os.cpu_count()} cores. `{command}` "
                  f"measures the folder `{corpus.name}`, and then {COPIES} copies of it that "
                  "differ in the header's generator word. CPU time is user and system time, with "
                  "all child processes. Peak memory is the resident set of `sinter-bench` itself."),
        table(("Shaders", "CPU time", "Peak memory", "Run file"), [small.row(), large.row()]),
        paragraph(f"The time grows {ratio:.1f} times. Each further shader takes {memory:,.0f} "
                  f"bytes of memory, and {stored:,.0f} bytes of the run file. With the fixed "
                  f"part spread over them, a shader takes {large.peak_bytes / large.shaders:,.0f} "
                  "bytes of memory."),
    ]
    print("\n\n".join(parts))
    return int(ratio > MOST_TIME_RATIO or memory > MOST_MEMORY_PER_FILE_BYTE * stored)


if __name__ == "__main__":
    sys.exit(main())
