"""Is the price of a struct change right? Adds fields to the IR's nodes, and measures.

It works on a scratch clone of HEAD, so commit first. The report goes to standard output. The exit
status is 1 if a prediction is over 5% off.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from pages import paragraph, table
from rig import Broken, Rig, add_rig_options, with_rig
from source import Source

NODES = "compiler/ir/nodes.h"
FIELDS = (("sn_src", "uint32_t added"), ("sn_src", "uint64_t added"),
          ("sn_src", "uint32_t added[6]"), ("sn_instr", "uint32_t added"),
          ("sn_block", "uint64_t added"))
TOLERANCE_PERCENT = 5

METHOD = """Written by `tools/report price` at revision {revision}. Each row adds one field to a
struct, builds the real compiler, and gives the two run files to `sinter-bench compare`, which
[predicts](../docs/structs.md#the-price) the new peak from the old build's counts. The errors are
the prediction's: in the peak summed over shaders, in the largest shader's peak, and in the summed
rise. *From NEW* is the error in the rise when only the new build has counts, and *live only* when
neither has. These builds are not optimised, which changes no byte count."""


def add_field(source: Source, struct: str, field: str) -> None:
    end = re.compile(rf"(^struct {struct} \{{\n.*?)(^  [^\n]*\[\];|^\}};)", re.M | re.S)
    source.write(NODES, end.sub(rf"\1  {field};\n\2", source.read(NODES), count=1))


def bazel(rig: Rig, *arguments: str) -> str:
    environment = os.environ | {"SINTER_OUTPUT_BASE": str(rig.folder / "bazel")}
    return subprocess.run([str(rig.clone / "tools/bazel"), *arguments], env=environment,
                          check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def measure_checkout(rig: Rig, corpora: dict[str, list[str]]) -> dict[str, Any]:
    bazel(rig, "build", "--copt=-O0", "--copt=-U_FORTIFY_SOURCE", "//bench/worker:sinter-worker")
    worker = next(rig.folder.glob("bazel/execroot/*/bazel-out/*/bin/bench/worker/sinter-worker"))
    options = ("--worker", str(worker), "--no-counts", "--no-clocks", "--out", "-")
    return {name: json.loads(rig.run("run", *paths, *options).stdout)
            for name, paths in corpora.items()}


def without_counts(run: Any) -> Any:
    return run | {"shaders": [{key: value for key, value in shader.items() if key != "peaks"}
                              for shader in run["shaders"]]}


def compare(rig: Rig, base: Any, new: Any) -> Any:
    paths = (rig.folder / "base.json", rig.folder / "new.json")
    for path, run in zip(paths, (base, new)):
        path.write_text(json.dumps(run))
    target = json.loads(rig.run("compare", *map(str, paths), "--json", "-").stdout)["targets"][0]
    if "prices" not in target:
        raise Broken("the added field changed no struct's size")
    return target


def error(target: Any, part: str, of_rise: bool = False) -> float:
    peak = target["peak_prediction"][part]
    whole = peak["measured"] - (peak["base"] if of_rise else 0)
    return float(100 * (peak["predicted"] - peak["measured"]) / whole)


def judge(rig: Rig, field: str, base: Any, new: Any) -> tuple[tuple[str, ...], float]:
    """A row of the table, and the worst of its errors that count."""
    target = compare(rig, base, new)
    errors = [error(target, "sum"), error(target, "largest"), error(target, "sum", True),
              error(compare(rig, without_counts(base), new), "sum", True)]
    live = error(compare(rig, without_counts(base), without_counts(new)), "sum", True)
    cells = (f"{value:+.2f}%" for value in (*errors, live))
    return (f"`{field}`", target["prices"][0]["text"], *cells), max(max(errors), -min(errors))


def trial(rig: Rig, folders: list[Path]) -> int:
    corpora: dict[str, list[str]] = {"The built-in corpus": []}
    corpora |= {f"The folder `{folder.name}`": [str(folder)] for folder in folders}
    rows: dict[str, list[tuple[str, ...]]] = {name: [] for name in corpora}
    worst = 0.0
    try:
        base = measure_checkout(rig, corpora)
        for struct, field in FIELDS:
            rig.commit(f"Add to {struct}", partial(add_field, struct=struct, field=field))
            for name, new in measure_checkout(rig, corpora).items():
                row, miss = judge(rig, field, base[name], new)
                print(*row, file=sys.stderr)
                rows[name].append(row)
                worst = max(worst, miss)
    finally:
        bazel(rig, "shutdown")
    blocks = ["# Is the price of a struct change right?",
              f"The worst error of a prediction from held nodes is {worst:.2f}%.",
              paragraph(METHOD.format(revision=rig.base[:12]))]
    for name in corpora:
        blocks += [f"## {name}: {base[name]['corpus']['measured']} shaders",
                   table(("field", "price", "sum", "largest", "rise", "from NEW", "live only"),
                         rows[name])]
    print("\n\n".join(blocks))
    return int(worst > TOLERANCE_PERCENT)


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/report price", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="*", help="folders beside the built-in corpus")
    add_rig_options(parser)
    arguments = parser.parse_args()
    folders = [folder.resolve() for folder in arguments.corpus]
    return with_rig(parser, arguments, lambda rig: trial(rig, folders))


if __name__ == "__main__":
    sys.exit(main())
