"""Usage: import_trial.py CORPUS LIBRARY...

Prints the page of `tools/report import`. Exits with 1 if a module is lost, or does not end
where its last function does.
"""

import json
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

from pages import paragraph, table

BENCH = Path(__file__).resolve().parents[1] / "bench"
MAGIC = 0x07230203
VALIDATE = ["spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout"]
SUBSET_SIZES = (10, 20, 40, 80)


def bench(*arguments: str | Path) -> str:
    return subprocess.run([BENCH, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def magic_numbers(data: bytes) -> dict[int, bool]:
    """For each magic number's offset, whether a version of SPIR-V 1 follows it."""
    found = {}
    for order in "<>":
        for match in re.finditer(re.escape(struct.pack(order + "I", MAGIC)), data):
            (version,) = struct.unpack(order + "I", data[match.end():][:4].ljust(4))
            found[match.start()] = version & 0xFFFF00FF == 0x10000
    return found


def complaint_about(module: Path) -> str:
    result = subprocess.run([*VALIDATE, module], stderr=subprocess.PIPE, text=True)
    return result.stderr.partition("\n")[0] if result.returncode else ""


def is_whole(module: Path) -> bool:
    result = subprocess.run(["spirv-dis", module], stdout=subprocess.PIPE, text=True)
    return result.returncode == 0 and result.stdout.rstrip().endswith("OpFunctionEnd")


def try_library(library: Path, out: Path, invalid: list[str]) -> tuple[tuple[str, ...], bool]:
    bench("import", library, "--out", out)
    modules = json.loads((out / "manifest.json").read_text())["modules"]
    offsets = {origin["offset"] for module in modules for origin in module["origins"]}
    magics = magic_numbers(library.read_bytes())
    headers = {offset for offset, has_version in magics.items() if has_version}
    paths = [out / module["file"] for module in modules]
    complaints = [f"- `{path.name}` of {library.name}: {complaint}"
                  for path in paths if (complaint := complaint_about(path))]
    invalid += complaints
    whole = sum(map(is_whole, paths))
    valid = len(paths) - len(complaints)
    counts = (len(magics), len(headers), len(offsets), len(paths), whole, valid)
    return (library.name, *map(str, counts)), offsets == headers and whole == len(paths)


def try_subset(corpus: str, run: Path, size: int) -> tuple[str, ...]:
    report = bench("import", corpus, f"--subset={size}", "--run", run, "-o", f"{run}.{size}")
    figures = re.search(
        r"Subset: (.*) modules, with (\S+) of the cost\s+largest error: +(\S+) points; "
        r"random: (\S+)\s+misplaced cost: (\S+); random: (\S+)",
        report,
    )
    if not figures:
        sys.exit(f"import reported no subset:\n{report}")
    return figures.groups()


def main() -> int:
    corpus, *libraries = sys.argv[1:]
    invalid: list[str] = []
    with tempfile.TemporaryDirectory() as work:
        results = [try_library(p, Path(work, p.name), invalid) for p in map(Path, libraries)]
        run = Path(work, "run.json")
        bench("run", corpus, "--no-clocks", "--out", run)
        subsets = [try_subset(corpus, run, size) for size in SUBSET_SIZES]
        revision = json.loads(run.read_text())["build"]["revision"][:12]
    parts = [
        "# Importing",
        paragraph(f"Written by tools/report import at revision {revision}. "
                  "[The manual](../docs/import.md) describes the command."),
        "## Modules embedded in Debian's libraries",
        table(("Library", "Magic numbers", "With a version", "Recovered", "Distinct", "Whole",
               "Valid"), [row for row, _ in results]),
        paragraph("The first two columns come from a plain search for the bytes, in both orders. A "
                  "magic number with no SPIR-V version after it starts no module. The offsets of "
                  f"the others {'are' if all(good for _, good in results) else 'should be'} "
                  "exactly those in the manifest. A whole module is one that `spirv-dis` reads to "
                  f"a last `OpFunctionEnd`. Valid is by `{' '.join(VALIDATE)}`"
                  f"{', which refuses these as the library ships them:' if invalid else '.'}"),
        "\n".join(paragraph(line, "  ") for line in invalid),
        "## Subsets",
        table(("Modules", "Cost", "Largest error", "Random", "Misplaced cost", "Random"), subsets),
        paragraph(f"From exact counts of the folder `{Path(corpus).name}` for `--target=spirv`. "
                  "The largest error is that of one pass's share, in percentage points."),
    ]
    print("\n\n".join(filter(None, parts)))
    return int(not all(good for _, good in results))


if __name__ == "__main__":
    sys.exit(main())
