"""Sorts the inputs that stopped a fuzzer into findings: one for each cause and top of the stack."""

import hashlib
import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

LIMITS = ["-timeout=25", "-rss_limit_mb=2048"]
TOP_FRAMES = 3

# The first that matches says most.
CAUSES = [
    r"FUZZ FAILURE: (.*)",
    r"(Assertion .* failed)",
    r"runtime error: (.*)",
    r"ERROR: (?:Address|Leak)Sanitizer: (detected memory leaks|\S+)",
    r"ERROR: libFuzzer: (timeout|out-of-memory|.*)",
]
FRAME = re.compile(r"^ +#\d+ 0x\w+ in (\w+) (?:/proc/self/cwd/)?(?:\./)?(?:bench|compiler)/", re.M)
RAW_FRAME = re.compile(r"^ +#\d+ .*\+(0x\w+)\)", re.M)


def environment(symbolize: bool) -> dict[str, str]:
    option = f"symbolize={symbolize:d}"
    return dict(os.environ, ASAN_OPTIONS=option, UBSAN_OPTIONS=f"{option}:print_stacktrace=1")


def cause_of(report: str) -> str:
    matches = (re.search(pattern, report) for pattern in CAUSES)
    cause = next((match[1] for match in matches if match), "no report")
    return re.sub(r"\b(0x\w+|\d+)\b", "N", cause)[:120]


def title_of(report: str) -> str:
    cause = cause_of(report)
    frames = FRAME.findall(report)
    if cause == "stack-overflow":  # it strikes anywhere in the cycle
        frames = sorted(name for name, count in Counter(frames).items() if count > 2)
    elif cause in ("timeout", "out-of-memory"):  # these strike anywhere below the culprit
        frames = frames[-2 * TOP_FRAMES:]
    return f"{cause} in {' < '.join(frames[:TOP_FRAMES]) or 'the target'}"


class Findings:
    """A folder for each open finding, with its `title`, smallest `input` and `report`."""

    def __init__(self, fuzzer: Path, folder: Path) -> None:
        self.fuzzer = fuzzer
        self.folder = folder
        self.seen: set[tuple[str, ...]] = set()
        folder.mkdir(exist_ok=True)

    def failure(self, path: Path, symbolize: bool) -> str | None:
        run = subprocess.run(
            [str(self.fuzzer), *LIMITS, str(path)], env=environment(symbolize), text=True,
            errors="replace", stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        return run.stderr if run.returncode else None

    def file(self, path: Path) -> bool:
        """Runs the input again, and keeps a copy if it shows something new. False if it passes."""
        raw = self.failure(path, symbolize=False)
        if raw is None:
            return False
        # Symbols cost far more than a run, so each stack gets them once.
        stack = (cause_of(raw), *RAW_FRAME.findall(raw)[:12])
        if stack in self.seen:
            return True
        self.seen.add(stack)
        report = self.failure(path, symbolize=True) or raw
        title = title_of(report)
        finding = self.folder / hashlib.sha256(title.encode()).hexdigest()[:8]
        kept = finding / "input"
        if not kept.exists() or path.stat().st_size < kept.stat().st_size:
            finding.mkdir(exist_ok=True)
            (finding / "title").write_text(title)
            (finding / "report").write_text(report)
            shutil.copyfile(path, kept)
        return True

    def sort(self, inbox: Path, corpus: Path) -> None:
        """Empties the inbox. What passes, being fixed or just slowed by load, joins the corpus."""
        for path in sorted(inbox.iterdir(), key=lambda path: path.stat().st_size):
            if self.file(path):
                path.unlink()
            else:
                path.replace(corpus / hashlib.sha1(path.read_bytes()).hexdigest())

    def reopen(self, inbox: Path) -> None:
        for finding in self.folder.iterdir():
            if (finding / "input").exists():
                (finding / "input").replace(inbox / finding.name)
            shutil.rmtree(finding)

    def titles(self) -> dict[Path, str]:
        return {path.parent: path.read_text() for path in sorted(self.folder.glob("*/title"))}
