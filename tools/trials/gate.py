"""Measures the gate itself: does `sinter-bench compare` raise the alarms it should, and no others?

It works on a scratch clone of HEAD, so commit first. The report goes to standard output, and
progress to standard error. Exit status: 0 if every trial went right, 1 if not, 2 if none started.
"""

import argparse
import sys
import time
from dataclasses import dataclass

from load import CORES, busy_cores
from pages import paragraph, table
from rig import Broken, Rig, add_rig_options, processor, with_rig
from source import NoPlace
from gate_parts import PARTS, Part, Section
from verdict import unless

LEAST_BUSY_PERCENT = 95

METHOD = """Written by `tools/report gate` at revision {revision}, on {cores} cores of {processor},
in {minutes:.1f} minutes. Every trial runs an installed `sinter-bench` in a scratch clone, with its
own cache, real commits and builds, and the revision's own thresholds. Independent trials run
{cores} at a time. Beside them, a spinner for each core sweeps 32 MiB of memory, at low priority
unless a part says otherwise. *Busy* is the share of the cores' time that the kernel did not count
as idle; under {least}%, a loaded part is wrong."""


@dataclass(frozen=True)
class Outcome:
    part: Part
    section: Section
    seconds: float
    busy_percent: float


def run_part(rig: Rig, part: Part, limit: int) -> Outcome:
    print(part.title, file=sys.stderr)
    section, start = Section(result="did not finish"), time.monotonic()
    with busy_cores(part.niceness) as usage:
        try:
            part.run(rig, section, limit)
        except (Broken, NoPlace) as error:
            section.complain("stopped", [str(error)])
    if part.niceness is not None:
        section.complain("load", unless(usage.busy_percent >= LEAST_BUSY_PERCENT, "cores idled"))
    return Outcome(part, section, time.monotonic() - start, usage.busy_percent)


def write_page(outcomes: list[Outcome], revision: str, seconds: float) -> str:
    wrong = sum(len(outcome.section.wrong) for outcome in outcomes)
    summary: list[tuple[str, ...]] = [
        (o.part.title, o.section.result, f"{o.busy_percent:.0f}%", f"{o.seconds:.0f}",
         "WRONG" if o.section.wrong else "right")
        for o in outcomes
    ]
    blocks = [
        "# How well the gate works",
        f"**Checks that went wrong: {wrong}.**" if wrong else "Every trial went right.",
        table(("part", "result", "busy", "seconds", "verdict"), summary),
        paragraph(METHOD.format(revision=revision[:12], cores=CORES, processor=processor(),
                                minutes=seconds / 60, least=LEAST_BUSY_PERCENT)),
    ]
    for outcome in outcomes:
        section = outcome.section
        blocks += [f"## {outcome.part.title}", paragraph(section.method)]
        if section.rows:
            blocks.append(table((*section.columns, "verdict"), section.rows))
        blocks.append("\n".join("- " + " ".join(text.split()) for text in section.wrong))
    return "\n\n".join(filter(None, blocks)) + "\n"


def try_gate(rig: Rig, names: list[str], limit: int) -> int:
    start = time.monotonic()
    outcomes = [run_part(rig, PARTS[name], limit) for name in names or PARTS]
    sys.stdout.write(write_page(outcomes, rig.base, time.monotonic() - start))
    return 1 if any(outcome.section.wrong for outcome in outcomes) else 0


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/report gate", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART",
                        help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--limit", type=int, default=sys.maxsize, metavar="N",
                        help="at most N trials in each part")
    add_rig_options(parser)
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f"no part is called {name}; there are: {', '.join(PARTS)}")
    if arguments.limit < 1:
        parser.error("--limit must be at least 1")
    return with_rig(parser, arguments, lambda rig: try_gate(rig, arguments.parts, arguments.limit))


if __name__ == "__main__":
    sys.exit(main())
