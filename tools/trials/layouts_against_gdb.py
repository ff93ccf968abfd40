#!/usr/bin/env python3
"""Compares every size that `sinter-bench structs` reports for an ELF file with gdb's.

Usage: tools/trials/layouts_against_gdb.py ELF [SINTER_BENCH]

gdb reads DWARF with its own code. It is asked for each struct by name; where several types share a
name it may give any of them. Exit status: 0 all agree; 1 one differs; 2 nothing was compared.
"""
import collections
import json
import os
import subprocess
import sys
import tempfile

# Runs inside gdb. `outer.member` and `typeof(x)` are our names for structs that have none.
QUERY = r"""
import json, os, re
def member_type(outer, member):
    anonymous = re.fullmatch(r"\(anonymous \w+ ?(\d*)\)", member)
    fields = [f for f in outer.fields() if (f.name or "") == ("" if anonymous else member)]
    return fields[int(anonymous[1] or 1) - 1 if anonymous else 0].type
def element(found):
    found = found.strip_typedefs()
    inside = found.code in (gdb.TYPE_CODE_ARRAY, gdb.TYPE_CODE_PTR)
    return element(found.target()) if inside else found
def local_type(function, name):
    for place in gdb.decode_line("'%s'" % function)[1]:
        outermost = gdb.block_for_pc(place.pc)
        while not outermost.function:
            outermost = outermost.superblock
        for pc in range(outermost.start, outermost.end):
            block = gdb.block_for_pc(pc)
            while not block.is_static:
                for symbol in block:
                    if symbol.name.rpartition("::")[2] == name:
                        return symbol.type
                block = block.superblock
def candidates(name):
    outer, dot, member = name.rpartition(".")
    if dot and outer:
        yield lambda: member_type(find(outer), member)
        return
    named_by_use = re.fullmatch(r"typeof\(\*?(.*)\)", name)
    name = named_by_use[1] if named_by_use else name
    function, is_local, own = name.rpartition("()::")
    if is_local:
        yield lambda: local_type(function, own)
    elif named_by_use:
        yield lambda: (gdb.lookup_static_symbol(name) or gdb.lookup_global_symbol(name)).type
    else:
        for spelling in ("struct " + name, name, "union " + name):
            yield lambda: gdb.lookup_type(spelling)
        yield lambda: gdb.parse_and_eval("(%s *)0" % name).type
def find(name):
    for candidate in candidates(name):
        try:
            found = element(candidate())
            if found.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION) and (
                    found.sizeof or found.fields()):
                return found
        except (gdb.error, IndexError, AttributeError, TypeError):
            pass
with open(os.environ["LAYOUT_NAMES"], "r+") as file:
    sizes = {name: getattr(find(name), "sizeof", None) for name in json.load(file)}
    file.seek(0)
    file.truncate()
    json.dump(sizes, file)
"""


def our_sizes(bench: str, elf: str) -> dict[str, set[int]]:
    command = [bench, "structs", "--no-pahole", "--json=-", "--", elf]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise RuntimeError(result.stderr.strip())
    sizes = collections.defaultdict(set)
    for layout in json.loads(result.stdout)["structs"]:
        sizes[layout["name"]].add(layout["size"])
    return sizes


def gdb_sizes(elf: str, names: list[str]) -> dict[str, int | None]:
    with tempfile.TemporaryDirectory() as folder:
        script, exchange = os.path.join(folder, "query.py"), os.path.join(folder, "names.json")
        with open(script, "w") as file:
            file.write(QUERY)
        with open(exchange, "w") as file:
            json.dump(names, file)
        subprocess.run(["gdb", "-nx", "-batch", "-iex", "set auto-load off", "-iex",
                        "set debuginfod enabled off", "-x", script, os.path.abspath(elf)],
                       env=dict(os.environ, LAYOUT_NAMES=exchange), stdout=subprocess.DEVNULL)
        with open(exchange) as file:
            answer = json.load(file)
    if not isinstance(answer, dict):
        raise RuntimeError("gdb gave no sizes; it must be built with Python")
    return answer


def main() -> int:
    if len(sys.argv) not in (2, 3) or sys.argv[1] in ("-h", "--help"):
        print(__doc__, file=sys.stderr)
        return 2
    elf = sys.argv[1]
    try:
        ours = our_sizes(sys.argv[2] if len(sys.argv) > 2 else "sinter-bench", elf)
        theirs = gdb_sizes(elf, list(ours))
    except (OSError, RuntimeError) as error:
        print(f"layouts_against_gdb: {error}", file=sys.stderr)
        return 2
    unknown = [name for name in ours if theirs[name] is None]
    differing = [name for name in ours if theirs[name] not in ours[name] | {None}]
    agreeing = len(ours) - len(unknown) - len(differing)
    print(f"{len(ours)} names: {agreeing} agree with gdb, {len(differing)} differ, "
          f"{len(unknown)} gdb cannot look up")
    for name in differing:
        print(f"differs: {name}: {sorted(ours[name])}, gdb {theirs[name]}")
    for name in unknown:
        print(f"not looked up: {name}")
    return 1 if differing else 0 if agreeing else 2


if __name__ == "__main__":
    sys.exit(main())
