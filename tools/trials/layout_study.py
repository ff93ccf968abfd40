"""What do bigger sources cost? Builds the real compiler with `sn_src` padded, and compares.

It works on a scratch clone of HEAD, so commit first. The report goes to standard output, and
progress to standard error.
"""

import argparse
import json
import math
import shutil
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from pages import paragraph, table
from rig import Broken, Rig, add_rig_options, processor, with_rig
from source import Source
from verdict import percent

SIZES = (24, 32, 40, 56)
NIR_CHANGE = (56, 40)
SMALL_BODY_INSTRUCTIONS = 1000
VERY_LARGE = ("length:16000", "uses:16000", "switch-cases:16000", "nested-ifs:8000",
              "call-sites:8000")
CLOCK_SECONDS = "6"
FEWEST_MISSES_FOR_A_PERCENTAGE = 1000
MIB = 1 << 20

METHOD = """Written by `tools/report layout` at revision {revision}, on {processor}. Each size is a
commit that adds `-DSN_SRC_PADDING` to the build, and each row is one `sinter-bench compare
--simulate`, in which the output had to be the same bytes. *Warm* is CPU time in a running worker,
and *cold* is one whole `sinter` process; both are [interleaved](../docs/clocks.md), with 95%
intervals. The first row compares the shipped build with itself, and so shows the noise. Misses are
[simulated](../docs/counts.md), for a 32 KiB first level and a 1 MiB last level. *Peak* is summed
over shaders. The padding is never read, so this prices the footprint alone: what a source gains
or loses by holding pointers in those bytes is the last section's question."""


@dataclass(frozen=True)
class Group:
    name: str
    description: str
    folder: Path


@dataclass(frozen=True)
class Row:
    sizes: tuple[int, int]
    target: dict[str, Any]  # of a comparison file

    def clock(self, name: str) -> str:
        evidence = self.target["clocks"].get(name, {})
        if "low" not in evidence:
            return "not measured"
        ratio, low, high = (100 * evidence[key] - 100 for key in ("ratio", "low", "high"))
        return f"{ratio:+.1f}% ({low:+.1f} to {high:+.1f})"

    def misses(self, name: str) -> str:
        change = next(event for event in self.target["simulated"] if event["name"] == name)
        is_telling = change["base"] >= FEWEST_MISSES_FOR_A_PERCENTAGE
        return f"{change['new']:,}" + (f" ({percent(change):+.0f}%)" if is_telling else "")

    def peak(self) -> str:
        return f"{percent(self.target['peak_bytes']):+.0f}%"

    def cells(self) -> tuple[str, ...]:
        return ("{} -> {}".format(*self.sizes), self.clock("warm"), self.clock("process"),
                f"{percent(self.target['instructions']):+.2f}%", self.misses("l1_misses"),
                self.misses("ll_misses"),
                f"{self.target['peak_bytes']['new'] / MIB:.1f} MiB ({self.peak()})")


def survey(rig: Rig, corpus: Path) -> Any:
    path = rig.folder / "survey.json"
    rig.run("run", str(corpus), "--no-counts", "--no-clocks", "--out", str(path))
    return json.loads(path.read_text())


def gather_groups(rig: Rig, corpus: Path, run: Any) -> list[Group]:
    small = Group("small shaders", f"those of the corpus with under {SMALL_BODY_INSTRUCTIONS:,} "
                  "body instructions", rig.folder / "small")
    large = Group("large shaders", "the rest of the corpus", rig.folder / "large")
    generated = Group("very large shaders", "generated as " + ", ".join(VERY_LARGE),
                      rig.folder / "very-large")
    for group in (small, large, generated):
        shutil.rmtree(group.folder, ignore_errors=True)
        group.folder.mkdir()
    for number, shader in enumerate(run["shaders"]):
        if shader["status"] == "ok":
            group = small if shader["body_instructions"] < SMALL_BODY_INSTRUCTIONS else large
            (group.folder / f"{number}.spv").symlink_to(corpus / shader["name"])
    rig.run("generate", *VERY_LARGE, "--out-dir", str(generated.folder))
    return [group for group in (small, large, generated) if any(group.folder.iterdir())]


def pad(source: Source, padding: int) -> None:
    flag = f"build --copt=-DSN_SRC_PADDING={padding}\n"
    source.write(".bazelrc", source.read(".bazelrc") + flag)


def measure(rig: Rig, commits: dict[int, str], sizes: tuple[int, int], group: Group) -> Row:
    print(f"{group.name}: {sizes[0]} -> {sizes[1]}", file=sys.stderr)
    target = rig.compare(commits[sizes[0]], commits[sizes[1]], str(group.folder), "--target=spirv",
                         "--simulate", "--no-growth", "--clock-time", CLOCK_SECONDS).target
    built = next((row["base"], row["new"]) for row in target["structs"] if row["name"] == "sn_src")
    if built != sizes or target["changed_outputs"] or target["lost"]:
        raise Broken(f"the builds for {sizes} have sources of {built} bytes, or other output")
    return Row(sizes, target)


def answer(results: dict[Group, list[Row]], sizes: tuple[int, int]) -> str:
    rows = {group: next(row for row in rows if row.sizes == sizes)
            for group, rows in results.items()}
    return "; ".join(f"{group.name} {row.clock('warm')} and {row.peak()}"
                     for group, row in rows.items())


def compare_use_lists(rig: Rig) -> list[str]:
    path = rig.folder / "micro.json"
    rig.run("micro", "--filter", "uses", "--out", str(path))
    benchmarks = json.loads(path.read_text())["benchmarks"]
    ours, *others = dict.fromkeys(benchmark["variant"] for benchmark in benchmarks)
    times: dict[tuple[str, ...], dict[str, float]] = {}
    for benchmark in benchmarks:
        case = (benchmark["operation"], benchmark["order"], benchmark["size"])
        times.setdefault(case, {})[benchmark["variant"]] = benchmark["time_ns"]
    rows = [(*case, f"{time[ours]:.2f} ns", *(f"{time[name] / time[ours]:.2f}x" for name in others))
            for case, time in times.items()]
    means = [math.exp(math.fsum(math.log(time[name] / time[ours]) for time in times.values())
                      / len(times)) for name in others]
    return [
        "## Handles against pointers",
        paragraph("From `sinter-bench micro --filter uses`: the time for each use with Sinter's "
                  "lists, and how many times as long [pointer-linked lists](../docs/micro.md) in "
                  "NIR's manner take, by the size of their sources. Below 1x, pointers win: they "
                  "need no base added and lead straight to the user. Handles win where their "
                  "smaller nodes still fit a cache that the others have outgrown."),
        table(("operation", "order", "working set", ours, *others),
              [*rows, ("geometric mean", "", "", "", *(f"{mean:.2f}x" for mean in means))]),
    ]


def study(rig: Rig, corpus: Path) -> int:
    run = survey(rig, corpus)
    shipped = next(row["size"] for row in run["structs"] if row["name"] == "sn_src")
    commits = {shipped: rig.base} | {
        size: rig.commit(f"Pad sources to {size} bytes", partial(pad, padding=size - shipped))
        for size in SIZES}
    pairs = [(shipped, size) for size in commits] + [NIR_CHANGE]
    results = {group: [measure(rig, commits, sizes, group) for sizes in pairs]
               for group in gather_groups(rig, corpus, run)}
    blocks = [
        "# What do bigger sources cost?",
        "The change in warm compile time, with its 95% interval, and in peak memory:",
        "\n".join(paragraph(f"- **{title}:** {answer(results, sizes)}.", "  ") for title, sizes in (
            (f"From Sinter's {shipped} bytes to {SIZES[-1]}", (shipped, SIZES[-1])),
            (f"From {shipped} to {SIZES[0]}", (shipped, SIZES[0])),
            ("From {} to {}, as NIR went".format(*NIR_CHANGE), NIR_CHANGE))),
        paragraph(METHOD.format(revision=rig.base[:12], processor=processor())),
    ]
    for group, rows in results.items():
        blocks += [
            f"## {group.name.capitalize()}",
            paragraph(f"{rows[0].target['shared']} modules: {group.description}."),
            table(("bytes", "warm time", "cold time", "instructions", "L1 misses",
                   "last-level misses", "peak"), [row.cells() for row in rows]),
        ]
    print("\n\n".join(blocks + compare_use_lists(rig)))
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/report layout", description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of SPIR-V modules")
    add_rig_options(parser)
    arguments = parser.parse_args()
    if not arguments.corpus.is_dir():
        parser.error(f"{arguments.corpus} is not a folder")
    return with_rig(parser, arguments, lambda rig: study(rig, arguments.corpus.resolve()))


if __name__ == "__main__":
    sys.exit(main())
