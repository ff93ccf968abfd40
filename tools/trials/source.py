"""Finds passes and functions in the compiler's source, and collects edits without making them.

It leans on clang-format: a definition starts in column 0, and ends at a brace in column 0.
"""

import re
from dataclasses import dataclass
from pathlib import Path

PASS_TABLES = ("compiler/driver/passes.def", "compiler/driver/moves.def")
PASS_ROW = re.compile(r'^X\(\w+,\s*"([^"]+)",\s*(\w+)', re.MULTILINE)
DEFINITION = re.compile(
    r"^(?P<head>[A-Za-z_][\w *]*?\b(?P<name>\w+)\((?P<parameters>[^;{}]*)\)) \{\n"
    r"(?P<body>.*?)^\}\n",
    re.MULTILINE | re.DOTALL,
)


class NoPlace(Exception):
    """The source no longer has what a plant needs."""


@dataclass(frozen=True)
class Function:
    path: str
    name: str
    head: str
    parameters: str
    start: int  # offsets in the file's text
    body: int
    end: int

    def module(self) -> str:
        """The name of its first parameter that is a module."""
        found = re.search(r"struct sn_module \*(\w+)", self.parameters)
        if not found:
            raise NoPlace(f"{self.path}: {self.name} takes no module")
        return found[1]


class Source:
    """A checkout as it would be after `edits`, which maps a path to its text, or to None: gone."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.edits: dict[str, str | None] = {}

    def read(self, path: str) -> str:
        if path not in self.edits and (self.root / path).is_file():
            return (self.root / path).read_text()
        text = self.edits.get(path)
        if text is None:
            raise NoPlace(f"{path} is missing")
        return text

    def write(self, path: str, text: str | None) -> None:
        self.edits[path] = text

    def splice(self, path: str, start: int, end: int, new: str) -> None:
        text = self.read(path)
        self.write(path, text[:start] + new + text[end:])

    def append(self, path: str, text: str) -> None:
        self.write(path, self.read(path) + text)

    def compiler_files(self, *suffixes: str) -> list[str]:
        on_disk = {str(path.relative_to(self.root)) for path in self.root.glob("compiler/*/*")}
        return sorted(
            path
            for path in on_disk | self.edits.keys()
            if path.startswith("compiler/")
            and path.endswith(suffixes)
            and not path.endswith("_test.c")
            and self.edits.get(path, "") is not None
        )

    def functions(self, path: str) -> list[Function]:
        return [
            Function(path, m["name"], m["head"], m["parameters"], m.start(), m.start("body"),
                     m.end())
            for m in DEFINITION.finditer(self.read(path))
        ]

    def function(self, name: str) -> Function:
        found = [
            function
            for path in self.compiler_files(".c")
            if name + "(" in self.read(path)
            for function in self.functions(path)
            if function.name == name
        ]
        if len(found) != 1:
            raise NoPlace(f"compiler/ has {len(found)} definitions of {name}, not one")
        return found[0]

    def passes(self) -> dict[str, str]:
        """The function of each pass in the tables."""
        return dict(row for table in PASS_TABLES for row in PASS_ROW.findall(self.read(table)))

    def entry(self, pass_name: str) -> Function:
        """A pass's function. The reader and the writer are in no table, and go by their names."""
        return self.function(self.passes().get(pass_name, "sn_" + pass_name.replace("-", "_")))
