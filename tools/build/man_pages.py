"""Writes the man pages from the commands' own --help and from sinter.h, so that none can drift.

Usage: man_pages.py FOLDER HEADER EXAMPLE COMMAND...

A help text is a `Usage:` line, a one-line summary and prose. `Exit status` opens a paragraph, and
`Options:`, `Commands:` or `Example:` an indented list, where two spaces end a row's term. Each row
under `Commands:` gets a page of its own.
"""

import re
import subprocess
import sys
from pathlib import Path

SECTIONS = ["DESCRIPTION", "COMMANDS", "OPTIONS", "EXIT STATUS", "EXAMPLES"]
HEADINGS = {
    "Commands:": "COMMANDS",
    "Options:": "OPTIONS",
    "Example:": "EXAMPLES",
    "Examples:": "EXAMPLES",
}
# roff would set these as typographic characters, which a shell does not take.
LITERALS = str.maketrans(
    {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "~": r"\(ti", "^": r"\(ha", '"': r"\(dq"}
)
FUNCTION = re.compile(r"^(?!typedef)\w[\w *]*\b(sinter_\w+)\(", re.MULTILINE)


def literal(text: str) -> str:
    return r"\&" + text.translate(LITERALS)


def prose(text: str) -> str:
    """One line of running text, with what stands in backquotes in bold."""
    return re.sub(r"\\\(ga(.*?)\\\(ga", r"\\fB\1\\fR", literal(text.strip()))


def term(text: str) -> str:
    """What is typed as it stands in bold, and the names of values in italics."""
    parts = re.split(r"((?<![-\w])[A-Z]+\b)", text)
    fonts = [r"\fB", r"\fI"]
    return "".join(fonts[i % 2] + literal(part) for i, part in enumerate(parts)) + r"\fR"


def verbatim(lines: list[str]) -> list[str]:
    return [".PP", ".EX", *map(literal, lines), ".EE"]


def split_row(line: str) -> tuple[str, str]:
    """A list's row as its term and its text. A row that continues another has no term."""
    if re.match(r"  \S", line) is None:
        return "", line
    name, _, text = line.strip().partition("  ")
    return name, text


def definitions(lines: list[str]) -> list[str]:
    roff = []
    for name, text in map(split_row, lines):
        roff += ([".TP", term(name)] if name else []) + [prose(text)]
    return roff


def split_help(lines: list[str]) -> dict[str, list[str]]:
    sections: dict[str, list[str]] = {}
    current = "DESCRIPTION"
    for line in lines:
        if line in HEADINGS:
            current = HEADINGS[line]
        elif not line:
            current = "DESCRIPTION"
        else:
            if line.startswith("Exit status"):
                current, line = "EXIT STATUS", line.removeprefix("Exit status").lstrip(": ")
            sections.setdefault(current, []).append(line)
    return sections


class Manual:
    def __init__(self, folder: Path, header: str) -> None:
        self.folder = folder
        self.header = header
        self.version = re.findall(r'#define SINTER_VERSION "(.*)"', header)[0]

    def write(self, name: str, section: int, body: list[str], related: list[str]) -> None:
        title = f'.TH {name.upper()} {section} "" "Sinter {self.version}" "Sinter Manual"'
        references = ",\n".join(r"\fB" + literal(page).replace("(", r"\fR(") for page in related)
        lines = [".nr HY 0", title, ".nh", ".ad l", *body, ".SH SEE ALSO", references]
        path = self.folder / f"man{section}" / f"{name}.{section}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")

    def add_command(self, argv: list[str], related: list[str]) -> None:
        name = "-".join([Path(argv[0]).name, *argv[1:]])
        usage, *lines = subprocess.check_output([*argv, "--help"], encoding="utf-8").splitlines()
        sections = split_help(lines)
        summary = sections["DESCRIPTION"][0].replace("`", "").rstrip(".")
        body = [".SH NAME", rf"{name} \- {summary[0].lower()}{summary[1:].translate(LITERALS)}"]
        body += [".SH SYNOPSIS", term(usage.removeprefix("Usage: "))]
        for section in filter(sections.__contains__, SECTIONS):
            body.append(f".SH {section}")
            if section == "EXAMPLES":
                body += verbatim([line.strip() for line in sections[section]])[1:]
            elif section in HEADINGS.values():
                body += definitions(sections[section])
            else:
                body += map(prose, sections[section])
        children = [split_row(line)[0] for line in sections.get("COMMANDS", [])]
        self.write(name, 1, body, related + [f"{name}-{child}(1)" for child in children])
        for child in children:
            self.add_command([*argv, child], [f"{name}(1)"])

    def add_library(self, example: str, related: list[str]) -> None:
        opening = self.header[: self.header.index("#ifndef")]
        paragraphs = re.sub(r"(?m)^// ?", "", opening).split("\n\n")
        names = ", ".join(["sinter", *FUNCTION.findall(self.header)])
        body = [".SH NAME", names + r" \- compile shaders", ".SH SYNOPSIS"]
        body += verbatim(["#include <sinter.h>", "", "cc ... $(pkg-config --cflags --libs sinter)"])
        body.append(".SH DESCRIPTION")
        for lines in map(str.splitlines, paragraphs):
            body += verbatim(lines) if lines[0].startswith(" ") else [".PP", *map(prose, lines)]

        # Declarations stand apart by blank lines, each group under its comment.
        groups = [group for group in self.header.split("\n\n")[1:] if "sinter_" in group]
        for heading, are_functions in ("FUNCTIONS", True), ("TYPES", False):
            body.append(f".SH {heading}")
            for group in groups:
                if bool(FUNCTION.search(group)) == are_functions:
                    body += declaration(group.splitlines())
        body += [".SH EXAMPLES", *verbatim(example.splitlines())]
        self.write("sinter", 3, body, related)


def declaration(lines: list[str]) -> list[str]:
    """The code, and then the comment that stands above it in the header."""
    comment = [prose(line[2:]) for line in lines if line.startswith("//")]
    code = verbatim([line for line in lines if not line.startswith("//")])
    return code + ([".RS", *comment, ".RE"] if comment else [])


def main(folder: str, header: str, example: str, *commands: str) -> None:
    manual = Manual(Path(folder), Path(header).read_text(encoding="utf-8"))
    pages = [f"{Path(command).name}(1)" for command in commands]
    for command, own in zip(commands, pages):
        manual.add_command([command], [page for page in pages if page != own] + ["sinter(3)"])
    manual.add_library(Path(example).read_text(encoding="utf-8"), pages)


if __name__ == "__main__":
    main(*sys.argv[1:])
