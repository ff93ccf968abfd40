"""Gives `sinter` cut and corrupted copies of a corpus, and writes a page on how each run ended."""

import argparse
import collections
import concurrent.futures
import dataclasses
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pages import paragraph, table

TARGETS = ("spirv", "a6xx", "v3d")
CAP_BYTES = 2 << 30
SECONDS = 5
COMPILED, REFUSED = "compiled", "refused"


def word_at(data: bytes, rng: random.Random) -> int:
    return 4 * rng.randrange(len(data) // 4)


def with_word(data: bytes, at: int, word: int) -> bytes:
    return data[:at] + (word % 2**32).to_bytes(4, "little") + data[at + 4:]


def word_of(data: bytes, at: int) -> int:
    return int.from_bytes(data[at:at + 4], "little")


def cut(data: bytes, rng: random.Random) -> bytes:
    return data[:rng.choice((word_at(data, rng), rng.randrange(len(data))))]


def flip_bits(data: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 8))):
        at = word_at(data, rng)
        data = with_word(data, at, word_of(data, at) ^ 1 << rng.randrange(32))
    return data


def nudge_word(data: bytes, rng: random.Random) -> bytes:
    at = word_at(data, rng)
    return with_word(data, at, word_of(data, at) + rng.choice((-4, -2, -1, 1, 2, 4)))


def edge_word(data: bytes, rng: random.Random) -> bytes:
    word = rng.choice((0, 1, 0xffff, 1 << 16, 1 << 22, 2**31 - 1, 2**31, -1, rng.getrandbits(32)))
    return with_word(data, word_at(data, rng), word)


def other_id(data: bytes, rng: random.Random) -> bytes:
    return with_word(data, word_at(data, rng), rng.randrange(word_of(data, 12)))


def splice(data: bytes, rng: random.Random) -> bytes:
    starts = [20]
    while starts[-1] < len(data):
        starts.append(starts[-1] + 4 * (word_of(data, starts[-1]) >> 16))
    i = rng.randrange(len(starts) - 1)
    instruction = data[starts[i]:starts[i + 1]]
    if rng.random() < 0.5:
        return data[:starts[i]] + data[starts[i + 1]:]
    to = rng.choice(starts)
    return data[:to] + instruction + data[to:]


DAMAGE: dict[str, Callable[[bytes, random.Random], bytes]] = {
    "cut short": cut,
    "bits flipped": flip_bits,
    "a word off by a little": nudge_word,
    "a word at an extreme": edge_word,
    "a word replaced by an id": other_id,
    "an instruction dropped or repeated": splice,
}


@dataclasses.dataclass
class Run:
    damage: str
    target: str
    outcome: str
    seconds: float


def compile_file(sinter: str, path: Path, target: str, damage: str) -> Run:
    command = ["prlimit", f"--as={CAP_BYTES}", sinter, f"--target={target}", "-o", os.devnull, path]
    start = time.monotonic()
    try:
        done = subprocess.run([str(word) for word in command], capture_output=True, check=False,
                              timeout=SECONDS)
        outcome = f"exit status {done.returncode}"
        if done.returncode == 0:
            outcome = COMPILED
        elif done.returncode == 1 and f"{path}: ".encode() in done.stderr:
            outcome = "out of memory" if b"out of memory" in done.stderr else REFUSED
    except subprocess.TimeoutExpired:
        outcome = "hung"
    return Run(damage, target, outcome, time.monotonic() - start)


def try_copy(sinter: str, modules: list[Path], folder: Path, number: int) -> list[Run]:
    rng = random.Random(number)
    damage = rng.choice(list(DAMAGE))
    path = folder / f"{number}.spv"
    path.write_bytes(DAMAGE[damage](rng.choice(modules).read_bytes(), rng))
    runs = [compile_file(sinter, path, target, damage) for target in TARGETS]
    if all(run.outcome in (COMPILED, REFUSED) for run in runs):
        path.unlink()
    return runs


def row(name: str, runs: list[Run]) -> tuple[str, ...]:
    counts = collections.Counter(run.outcome for run in runs)
    compiled, refused = counts.pop(COMPILED, 0), counts.pop(REFUSED, 0)
    other = ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
    slowest = max((run.seconds for run in runs), default=0)
    return (name, f"{len(runs):,}", f"{compiled:,}", f"{refused:,}", other or "none",
            f"{slowest:.2f} s")


def uncapped_count(sinter: str, modules: list[Path], target: str) -> int:
    done = subprocess.run([sinter, f"--target={target}", "-o", os.devnull, *map(str, modules)],
                          capture_output=True, check=False)
    return len(modules) - len(done.stderr.splitlines())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sinter")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--copies", type=int, default=20000)
    parser.add_argument("--first", type=int, default=0, help="the first copy's seed")
    options = parser.parse_args()
    modules = sorted(options.corpus.rglob("*.spv"))
    if not modules:
        parser.error(f"{options.corpus} has no .spv file")
    folder = Path(tempfile.mkdtemp(prefix="sinter-bad-input-"))
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        intact = list(pool.map(lambda job: compile_file(options.sinter, job[0], job[1], ""),
                               [(module, target) for module in modules for target in TARGETS]))
        numbers = range(options.first, options.first + options.copies)
        copies = pool.map(lambda number: try_copy(options.sinter, modules, folder, number), numbers)
        runs = [run for copy in copies for run in copy]
    sound = all(run.outcome in (COMPILED, REFUSED) for run in intact + runs)
    columns = ("runs", "exit 0", "exit 1 with a message", "anything else", "slowest")
    print("# Cut and corrupted modules\n")
    print(paragraph(
        f"Written by tools/report bad-input. Each of {options.copies:,} damaged copies of "
        f"{len(modules):,} modules was compiled for every target, in a process of its own with "
        f"{CAP_BYTES >> 30} GiB of address space and {SECONDS} seconds. A copy may still be a "
        "module that compiles. A message must name the file, and may not be for want of memory."))
    by_damage = [row(name, [run for run in runs if run.damage == name]) for name in DAMAGE]
    by_target = [row(name, [run for run in runs if run.target == name]) for name in TARGETS]
    print(f"\n{table(('damage', *columns), by_damage + [row('all', runs)])}")
    print(f"\n{table(('target', *columns), by_target)}")
    print("\n## The intact modules, under the same cap\n")
    rows = []
    for target in TARGETS:
        own = [run for run in intact if run.target == target]
        uncapped = uncapped_count(options.sinter, modules, target)
        sound &= uncapped == sum(run.outcome == COMPILED for run in own)
        rows.append((*row(target, own), f"{uncapped:,}"))
    print(table(("target", *columns, "exit 0 without a cap"), rows))
    if any(folder.iterdir()):
        print(f"The copies that went wrong are in {folder}", file=sys.stderr)
    else:
        folder.rmdir()
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
