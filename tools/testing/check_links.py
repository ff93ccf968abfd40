"""Usage: check_links.py FILE...

Checks, from the root of a checkout, that what the files point to exists:

- in Markdown, each relative link with its anchor, and each path of a source file in backticks;
- in any other file, each page of docs/ that it names.
"""
import functools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

FENCED = re.compile(r"^ *```.*?^ *```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"`[^`\n]*`")
LINK = re.compile(r"\]\(([^)\s]+)\)")
HEADING = re.compile(r"^#+ +(.*)", re.MULTILINE)
# A capital in a path marks a placeholder, as in compiler/NAME/binary.h.
SOURCE_PATH = re.compile(r"`((?:compiler|bench|shaders|tools)/[a-z0-9_/-]+"
                         r"\.(?:c|h|def|sir|txt|py|sh|bzl))`")
PAGE = re.compile(r"(?<![\w/])(docs/[a-z0-9/-]+\.md)")


def blank(pattern: re.Pattern[str], text: str) -> str:
    """Removes the matches, and keeps the numbers of lines."""
    return pattern.sub(lambda match: "\n" * match[0].count("\n"), text)


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")


@functools.cache
def anchors(page: Path) -> set[str]:
    """As GitHub derives them from headings, numbering those that repeat."""
    found: set[str] = set()
    for title in HEADING.findall(blank(FENCED, read(page))):
        anchor = stem = re.sub(r"[^\w -]", "", LINK.sub("", title).strip().lower())
        repeats = 0
        while anchor.replace(" ", "-") in found:
            repeats += 1
            anchor = f"{stem}-{repeats}"
        found.add(anchor.replace(" ", "-"))
    return found


def numbered(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    for match in pattern.finditer(text):
        yield text.count("\n", 0, match.start()) + 1, match[1]


def missing_paths(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    for line, path in numbered(pattern, text):
        if not Path(path).exists():
            yield line, f"{path} does not exist"


def faults(file: Path) -> Iterator[tuple[int, str]]:
    if file.suffix != ".md":
        yield from missing_paths(PAGE, read(file))
        return
    prose = blank(FENCED, read(file))
    yield from missing_paths(SOURCE_PATH, prose)
    for line, link in numbered(LINK, blank(CODE, prose)):
        url = urlsplit(link)
        if url.scheme:
            continue
        target = file.parent / unquote(url.path) if url.path else file
        if not target.exists():
            yield line, f"{url.path} does not exist"
        elif url.fragment and target.suffix == ".md" and url.fragment not in anchors(target):
            yield line, f"{target.name} has no heading #{url.fragment}"


def main(names: list[str]) -> int:
    found = [f"{name}:{line}: {fault}" for name in names for line, fault in faults(Path(name))]
    for message in found:
        print(message)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
