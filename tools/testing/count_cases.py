"""Counts the test cases of one `bazel test`, for tools/test.

Usage: count_cases.py BUILD_EVENTS_JSON BAZEL_EXIT_STATUS

Bazel's events say which tests were wanted and where their logs are; the logs hold a verdict for
each case. Whatever goes wrong outside a case counts as one failure: a crash, a leak report, a
timeout, a target that does not build. So the count never says "0 failed" when Bazel failed.
"""

import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

VERDICT = re.compile(r"^\[(PASS|FAIL|SKIP)\] (.*)$", re.MULTILINE)


@dataclass
class Tally:
    passed: int = 0
    failed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def add_log(self, label: str, status: str, log: str) -> None:
        """Counts one run of a test program, which Bazel gave `status`."""
        cases: dict[str, list[str]] = {"PASS": [], "FAIL": [], "SKIP": []}
        for verdict, text in VERDICT.findall(log):
            cases[verdict].append(f"{label} {text}")
        self.passed += len(cases["PASS"])
        self.failed += cases["FAIL"]
        self.skipped += cases["SKIP"]

        uses_harness = "[BEGIN]\n" in log
        if status == "TIMEOUT":
            self.failed.append(f"{label}: timed out")
        elif uses_harness and "[END]\n" not in log:
            self.failed.append(f"{label}: stopped before its last case")
        elif status != "PASSED" and not cases["FAIL"]:
            self.failed.append(f"{label}: failed outside its cases")
        elif not uses_harness:
            self.passed += 1


def read_log(result: dict[str, Any]) -> str:
    for output in result.get("testActionOutput", []):
        if output["name"] == "test.log":
            path = Path(unquote(output["uri"].removeprefix("file://")))
            return path.read_text(errors="replace")
    return ""


def count(events: list[dict[str, Any]]) -> Tally:
    tally = Tally()
    tests, ran, broken = set(), set(), set()
    for event in events:
        [(kind, identity)] = event["id"].items()
        label = identity.get("label")
        if kind == "targetConfigured" and "testSize" in event.get("configured", {}):
            tests.add(label)
        elif kind == "targetCompleted" and not event.get("completed", {}).get("success"):
            broken.add(label)
        elif "testResult" in event:
            ran.add(label)
            tally.add_log(label, event["testResult"]["status"], read_log(event["testResult"]))
    tally.failed += [f"{label}: did not build" for label in sorted(broken)]
    tally.failed += [f"{label}: did not run" for label in sorted(tests - ran - broken)]
    return tally


def main() -> int:
    lines = Path(sys.argv[1]).read_text().splitlines(keepends=True)
    # An interrupted Bazel can leave half a line.
    tally = count([json.loads(line) for line in lines if line.endswith("\n")])
    if sys.argv[2] != "0" and not tally.failed:
        tally.failed.append(f"Bazel exited with status {sys.argv[2]}")

    for text in sorted(tally.skipped):
        print("SKIP", text)
    for text in sorted(tally.failed):
        print("FAIL", text)
    skips = f", {len(tally.skipped)} skipped" if tally.skipped else ""
    print(f"{tally.passed} passed, {len(tally.failed)} failed{skips}")
    return 1 if tally.failed else 0


if __name__ == "__main__":
    sys.exit(main())
