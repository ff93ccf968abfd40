"""Runs one fuzzer for a given CPU time, sorts what it finds and records the run, for tools/fuzz.

Usage: campaign.py FUZZER INPUTS FOLDER SECONDS WORKSPACE_STATUS

libFuzzer's fork mode goes on past a crash, but stops by the wall clock. So it runs in rounds, each
as long as the remaining CPU time would take with a whole core.
"""

import contextlib
import fcntl
import math
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from findings import LIMITS, Findings, environment
from records import Record

EXECUTIONS = re.compile(r"^#(\d+): cov:", re.M)
COVERAGE = re.compile(
    r"\((\d+) inline 8-bit counters\).*INITED cov: (\d+) ft: \d+ corp: (\d+)", re.S)
LONGEST_ROUND_SECONDS = 1200  # bounds what a run that is killed leaves unrecorded


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_to_end(command: list[str], folder: Path, scratch: Path) -> bool:
    """False if the user stopped it. The job under way then goes uncounted."""
    with (folder / "log").open("w") as log, subprocess.Popen(
            command, cwd=folder, stdout=log, stderr=log, process_group=0,
            env=dict(environment(symbolize=False), TMPDIR=str(scratch))) as process:
        try:
            process.wait()
            return True
        except KeyboardInterrupt:
            return False
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def fuzz_round(fuzzer: Path, inputs: Path, folder: Path, seconds: int, record: Record) -> bool:
    """Adds one round to the record. Returns False if it was stopped."""
    command = [
        str(fuzzer), *LIMITS, "-fork=1", "-ignore_crashes=1", "-ignore_timeouts=1",
        "-ignore_ooms=1", "-print_funcs=0", "-report_slow_units=1000", f"-max_total_time={seconds}",
        f"-max_len={(inputs / 'max_bytes').read_text().strip()}", "-artifact_prefix=inbox/",
        "corpus", str(inputs / "seeds"),
    ]
    if (inputs / "dictionary").exists():
        command.append(f"-dict={inputs / 'dictionary'}")
    cpu_before = children_cpu_seconds()
    finished = run_to_end(command, folder, fuzzer.parent)
    cpu_seconds = children_cpu_seconds() - cpu_before
    executions = EXECUTIONS.findall((folder / "log").read_text(errors="replace"))
    if finished and not executions:
        sys.exit(f"tools/fuzz: the fuzzer did not start; see {folder / 'log'}")
    record.executions += int(executions[-1]) if executions else 0
    record.cpu_seconds = round(record.cpu_seconds + cpu_seconds, 1)
    return finished


def measure_coverage(fuzzer: Path, inputs: Path, folder: Path, record: Record) -> None:
    """Fork mode's own figure is too high in LLVM 14, which counts the seeds' features as edges."""
    for folders in (["corpus", str(inputs / "seeds")], ["corpus"]):  # a seed may be a finding
        run = subprocess.run(
            [str(fuzzer), *LIMITS, "-runs=0", "-artifact_prefix=inbox/", *folders], cwd=folder,
            env=environment(symbolize=False), capture_output=True, text=True, errors="replace")
        if coverage := COVERAGE.search(run.stderr):
            record.total_edges, record.edges, record.corpus = map(int, coverage.groups())
            return


def campaign(fuzzer: Path, inputs: Path, folder: Path, seconds: int, record: Record) -> bool:
    inbox, corpus = folder / "inbox", folder / "corpus"
    inbox.mkdir(exist_ok=True)
    corpus.mkdir(exist_ok=True)
    findings = Findings(fuzzer, folder / "findings")
    findings.reopen(inbox)
    goes_on = True
    while True:
        findings.sort(inbox, corpus)
        record.findings = list(findings.titles().values())
        record.write(folder / "runs")
        print(f"{record.target}: {record.cpu_seconds:.0f} of {seconds} CPU seconds, "
              f"{record.executions:,} executions, {len(record.findings)} findings", flush=True)
        if record.cpu_seconds >= seconds or not goes_on:
            break
        wall_seconds = min(seconds - record.cpu_seconds, LONGEST_ROUND_SECONDS)
        goes_on = fuzz_round(fuzzer, inputs, folder, math.ceil(wall_seconds), record)
    measure_coverage(fuzzer, inputs, folder, record)
    record.write(folder / "runs")
    print(f"{record.target}: {record.corpus:,} inputs cover {record.edges:,} edges")
    for finding, title in findings.titles().items():
        print(f"{finding}: {title}")
    return not record.findings


def main() -> int:
    fuzzer, inputs, folder = map(Path, sys.argv[1:4])
    status = dict(line.split() for line in sys.argv[5].splitlines())
    record = Record(folder.name, time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
                    status["STABLE_REVISION"], status["STABLE_DIRTY"] == "true")
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock, tempfile.TemporaryDirectory() as scratch:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"tools/fuzz: {folder} is in use by another run", file=sys.stderr)
            return 2
        # Copies leave the checkout free to be edited and built meanwhile.
        fuzzer = Path(shutil.copy(fuzzer, scratch))
        inputs = shutil.copytree(inputs, Path(scratch, "inputs"))
        return 0 if campaign(fuzzer, inputs, folder, int(sys.argv[4]), record) else 1


if __name__ == "__main__":
    for stop in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
