"""Turns `bazel aquery --output=jsonproto`, on standard input, into a compilation database.

Usage: compile_commands.py CHECKOUT EXECUTION_ROOT OUTPUT

The commands run in the checkout, so that editors open the real files. Only paths to generated
files lead into Bazel's execution root.
"""

import json
import sys
from pathlib import Path

GCC_ONLY = {"-fno-canonical-system-headers", "-Wno-free-nonheap-object", "-MD"}
OUTPUT_OPTIONS = {"-o", "-MF"}


def translate(arguments: list[str], execution_root: str) -> list[str]:
    result = []
    words = iter(arguments)
    for word in words:
        if word in OUTPUT_OPTIONS:
            next(words)
        elif word not in GCC_ONLY and not word.startswith("-frandom-seed="):
            for option in ("", "-I"):
                if word.startswith((option + "bazel-out/", option + "external/")):
                    word = f"{option}{execution_root}/{word.removeprefix(option)}"
            result.append(word)
    return result


def main() -> None:
    checkout, execution_root, output = sys.argv[1:]
    commands = {}
    for action in json.load(sys.stdin).get("actions", []):
        arguments = translate(action["arguments"], execution_root)
        source = arguments[arguments.index("-c") + 1]
        commands[source] = {"directory": checkout, "file": source, "arguments": arguments}

    partial = Path(output + ".partial")
    partial.write_text(json.dumps([commands[key] for key in sorted(commands)], indent=1) + "\n")
    partial.replace(output)


if __name__ == "__main__":
    main()
