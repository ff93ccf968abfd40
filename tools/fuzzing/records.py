"""The record that each run of tools/fuzz leaves, and the report on all of them.

Usage: records.py STORE
"""

import dataclasses
import json
import os
import sys
from pathlib import Path

FORMAT = "sinter-fuzz-run"
VERSION = 1


@dataclasses.dataclass
class Record:
    target: str
    created: str
    revision: str
    dirty: bool
    cpu_seconds: float = 0
    executions: int = 0
    edges: int = 0
    total_edges: int = 0
    corpus: int = 0
    findings: list[str] = dataclasses.field(default_factory=list)

    def write(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        partial = folder / "partial"
        fields = {"format": FORMAT, "version": VERSION, **dataclasses.asdict(self)}
        partial.write_text(json.dumps(fields, indent=1) + "\n")
        partial.replace(folder / f"{self.created}-{os.getpid()}.json")


def read(path: Path) -> Record:
    try:
        fields = json.loads(path.read_bytes())
        if fields["format"] != FORMAT or fields["version"] > VERSION:
            raise ValueError(f"it is not {FORMAT}, version {VERSION}")
        return Record(**{field.name: fields[field.name] for field in dataclasses.fields(Record)})
    except (KeyError, TypeError, ValueError) as error:
        sys.exit(f"tools/fuzz: cannot read the record {path}: {error!r}")


def row(runs: list[Record]) -> str:
    last = runs[-1]
    widest = next((run for run in reversed(runs) if run.edges), last)
    cells = [
        f"`{last.target}`",
        f"{sum(run.cpu_seconds for run in runs) / 60:.1f}",
        f"{sum(run.executions for run in runs):,}",
        f"{widest.edges:,} of {widest.total_edges:,}",
        f"{widest.corpus:,}",
        str(len({title for run in runs for title in run.findings})),
        str(len(last.findings)),
        last.revision[:12] + (", edited" if last.dirty else ""),
    ]
    return "| " + " | ".join(cells) + " |"


def report(store: Path) -> str:
    targets: dict[str, list[Record]] = {}
    for record in map(read, sorted(store.glob("*/runs/*.json"))):
        targets.setdefault(record.target, []).append(record)
    if not targets:
        sys.exit(f"tools/fuzz: {store} holds no record of a run")
    lines = [
        "# Fuzzing",
        "",
        "Written by tools/report fuzzing, from the records of [`tools/fuzz`](../docs/fuzzing.md):",
        "libFuzzer with AddressSanitizer, UBSan and assertions, seeded from our own files.",
        "Time, executions and distinct findings are summed over all runs, and the rest is from the",
        "last. The total of edges is that of the whole program, including the sanitizers' checks",
        "and code that the target cannot reach.",
        "",
        "| Target | CPU minutes | Executions | Edges | Corpus | Findings | Open | Last revision |",
        "|---|---|---|---|---|---|---|---|",
        *map(row, targets.values()),
    ]
    still_open = [
        f"    {name}: {title}" for name, runs in targets.items() for title in runs[-1].findings
    ]
    if still_open:
        lines += ["", "## Open findings", "", *still_open]
    return "\n".join(lines)


if __name__ == "__main__":
    print(report(Path(sys.argv[1])))
