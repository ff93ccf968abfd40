"""Usage: allocators_trial.py CORPUS

Puts the verdict of `sinter-bench allocators` on trial. It tunes three mallocs to add a tenth to
compile time, each in another way, and runs the command twice with them. Both runs must name the
same winners or both call a tie, and must call each planted malloc slower. Prints the report.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from pages import paragraph, table

ROOT = Path(__file__).resolve().parents[2]
PLANTED = 0.10
TUNING_RUNS = 3

# What each kind of bench/allocators/slow_malloc.c does, and a first guess at its steps.
KINDS = {
    "spin": ("multiplies in a loop", 900),
    "clock": ("watches the clock, in bursts", 500),
    "misses": ("reads memory at random", 30),
}

Document = dict[str, Any]


def measure(corpus: str, steps: dict[str, int], work: Path, *options: str) -> Document:
    command = [str(ROOT / "tools/bench"), "allocators", corpus, "--out", "-", *options]
    for kind, count in steps.items():
        library = work / f"{kind}.so"
        subprocess.run(
            ["gcc", "-O2", "-shared", "-fPIC", f'-DSLOW_MALLOC_KIND="{kind}"',
             f"-DSLOW_MALLOC_STEPS={count}", ROOT / "bench/allocators/slow_malloc.c",
             "-o", library],
            check=True)
        command += ["--with", str(library)]
    run = subprocess.run(command, stdout=subprocess.PIPE, check=True)
    document: Document = json.loads(run.stdout)
    return document


def against_malloc(document: Document, kind: str) -> Document:
    ratio: Document = next(s for s in document["strategies"] if s["name"] == kind)["against_malloc"]
    return ratio


def tune(corpus: str, work: Path) -> dict[str, int]:
    steps = {kind: guess for kind, (_, guess) in KINDS.items()}
    for _ in range(TUNING_RUNS):
        document = measure(corpus, steps, work, "--only=malloc", "--no-counts", "--rounds=8")
        for kind in steps:
            added = max(against_malloc(document, kind)["ratio"] - 1, PLANTED / 4)
            steps[kind] = max(round(steps[kind] * PLANTED / added), 1)
    return steps


def judge_winners(runs: list[Document]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for scope, title in ("overall", "overall"), ("table", "through the table"):
        for figure in "time", "memory":
            names = [run["winners"][scope][figure]["names"] for run in runs]
            agree = names[0] == names[1] or min(map(len, names)) > 1
            cells = [("a tie: " if len(n) > 1 else "") + ", ".join(n) for n in names]
            rows.append((f"Who wins on {figure}, {title}", *cells, "yes" if agree else "NO"))
    return rows


def judge_plants(runs: list[Document]) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for kind, (deed, _) in KINDS.items():
        ratios = [against_malloc(run, kind) for run in runs]
        cells = [f"{r['verdict']}: {r['ratio'] - 1:+.1%} ({r['low'] - 1:+.1%} to "
                 f"{r['high'] - 1:+.1%})" for r in ratios]
        found = all(r["verdict"] == "slower" for r in ratios)
        rows.append((f"A malloc that {deed}", *cells, "yes" if found else "NO"))
    return rows


def main(corpus: str) -> int:
    with tempfile.TemporaryDirectory() as work:
        steps = tune(corpus, Path(work))
        runs = [measure(corpus, steps, Path(work)) for _ in range(2)]
    rows = judge_winners(runs) + judge_plants(runs)
    first = runs[0]
    loads = " and ".join(f"{run['machine'].get('load', 0):.1f}" for run in runs)
    print("# Can the allocator verdict be trusted?\n")
    print(paragraph(
        f"Written by tools/report allocators-trial at revision {first['build']['revision'][:12]}, "
        f"on {first['corpus']['measured']} shaders ({first['machine']['cpu']}, "
        f"{first['machine']['cores']} cores, load {loads}). Three wrappers of glibc's malloc were "
        f"tuned to add {PLANTED:.0%} to compile time, in {TUNING_RUNS} short runs of the same "
        "command. It then ran twice with them and its defaults. It is right if both runs name the "
        "same winner or both a tie, and if both call a wrapper slower than malloc.") + "\n")
    print(table(("Question", "First run", "Second run", "Right"), rows))
    return 0 if all(row[-1] == "yes" for row in rows) else 1


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1]))
