"""Checks that every plant still applies to today's source, and that the judges can say no."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

import gate
import load
import plants
import gate_parts
import verdict
from source import NoPlace, Source
from verdict import Answer

ROOT = Path(__file__).absolute().parents[2]


def compile_errors(source: Source) -> str:
    """What the C compiler says of the edited files."""
    with tempfile.TemporaryDirectory() as folder:
        written = {path: text for path, text in source.edits.items() if text is not None}
        for path, text in written.items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text)
        files = [path for path in written if path.endswith(".c")]
        command = ["gcc", "-fsyntax-only", "-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wextra",
                   "-Wshadow", "-I.", f"-I{ROOT}", *files]
        if not files:
            return ""
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


class Plants(unittest.TestCase):
    def test_faults_and_harmless_edits_apply_and_compile(self) -> None:
        edits = [*plants.HARMLESS.values(), *(fault.plant for fault in plants.FAULTS),
                 plants.edit_readme, plants.forbid_inlining]
        for edit in edits:
            self.assertEqual(compile_errors(plants.apply(Source(ROOT), edit)), "", edit.__name__)

    def test_the_rule_compiler_takes_the_bad_rule(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            rules = Path(folder, "rules.txt")
            rules.write_text(plants.apply(Source(ROOT), plants.worse_rule).read(plants.RULES))
            done = subprocess.run([ROOT / "tools/rules/compile_rules", rules], capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_every_pass_takes_a_slowdown(self) -> None:
        source = Source(ROOT)
        passes = ["read-spirv", "write-spirv", *source.passes()]
        self.assertGreater(len(passes), 20)
        for slowdown in plants.choose_slowdowns(passes, len(passes)):
            slowdown.plant(source, 12345)
        planted = sum((text or "").count("12345") for text in source.edits.values())
        self.assertEqual(planted, len(passes))
        self.assertEqual(compile_errors(source), "")

    def test_slowdowns_differ_when_passes_are_few(self) -> None:
        chosen = plants.choose_slowdowns(["read-spirv", "inline", "unroll"], 6)
        self.assertEqual(len(set(chosen)), 6)

    def test_the_broken_commit_breaks_and_is_repaired(self) -> None:
        source = plants.apply(Source(ROOT), plants.break_build)
        self.assertIn("error", compile_errors(source))
        self.assertEqual(compile_errors(plants.apply(source, plants.repair_build)), "")

    def test_a_plant_without_a_place_fails(self) -> None:
        source = Source(ROOT)
        source.write(source.entry("inline").path, None)
        self.assertRaises(NoPlace, plants.quadratic, source)
        self.assertRaises(NoPlace, plants.apply, source, lambda _: None)
        plants.hold_scratch(source)
        self.assertRaises(NoPlace, plants.hold_scratch, source)


def answer(kind: str = "", rise: int = 0, first: str = "unroll", text: str = "FAIL: unroll, inline",
           started: int = 2) -> Answer:
    target: dict[str, Any] = {
        "shared": 3,
        "findings": [{"kind": kind, "text": f"{first} rose"}] if kind else [],
        "instructions": {"base": 1000, "new": 1000 + rise},
        "passes": [{"name": name, "base": 10, "new": 10} for name in (first, "unroll", "inline")],
    }
    document = {"verdict": "fail" if kind else "pass", "summary": "", "targets": [target]}
    return Answer(1 if kind else 0, text, document, counters_started=started)


class Judges(unittest.TestCase):
    def test_quiet(self) -> None:
        self.assertFalse(verdict.judge_measured_again(answer()))
        self.assertTrue(verdict.judge_measured_again(answer("pass")))
        self.assertTrue(verdict.judge_measured_again(answer(started=1)))
        empty = answer()
        empty.target["shared"] = 0
        self.assertTrue(verdict.judge_quiet(empty))

    def test_slowdown(self) -> None:
        self.assertFalse(verdict.judge_slowdown(answer("pass", 5), "unroll"))
        for wrong in (answer("", 5), answer("leak", 5), answer("pass", 6), answer("pass", 4),
                      answer("pass", 5, first="inline"), answer("pass", 5, text="inline, unroll"),
                      answer("pass", 5, text="unroll-more")):
            self.assertTrue(verdict.judge_slowdown(wrong, "unroll"), wrong)

    def test_finding(self) -> None:
        self.assertFalse(verdict.judge_finding(answer("growth"), "growth", "unroll"))
        self.assertTrue(verdict.judge_finding(answer("growth"), "growth", "inline"))
        self.assertTrue(verdict.judge_finding(answer("pass"), "growth"))

    def test_every_target_must_be_quiet_and_counted(self) -> None:
        good = {"shared": 1, "instructions": {"base": 9, "new": 9}, "findings": []}

        def complaints(second: dict[str, object], started: int = 4) -> list[str]:
            document = {"verdict": "pass", "summary": "", "targets": [good, good | second]}
            return verdict.judge_measured_again(verdict.Answer(0, "", document, 0, started))

        self.assertFalse(complaints({}))
        self.assertTrue(complaints({}, started=2))
        self.assertTrue(complaints({"shared": 0}))
        self.assertTrue(complaints({"instructions": {}}))
        self.assertTrue(complaints({"findings": [{"kind": "code"}]}))

    def test_bisection(self) -> None:
        text = "first bad commit: abc1234\npass to blame:    unroll (+2%)\n"
        self.assertFalse(verdict.judge_bisection(0, text, "abc1234", "unroll"))
        self.assertTrue(verdict.judge_bisection(1, text, "abc1234", "unroll"))
        self.assertTrue(verdict.judge_bisection(0, text, "def5678", "unroll"))
        self.assertTrue(verdict.judge_bisection(0, text, "abc1234", "inline"))
        self.assertTrue(verdict.judge_bisection(0, "Nothing to find", "abc1234", "unroll"))

    def test_the_page_shows_a_wrong_trial(self) -> None:
        section = gate_parts.Section(columns=("trial",))
        section.add(["missed"], "a plant")
        outcome = gate.Outcome(gate_parts.PARTS["faults"], section, 1, 100)
        page = gate.write_page([outcome], "abc", 1)
        self.assertIn("- a plant: missed", page)
        self.assertNotIn("Every trial went right", page)

    def test_the_load_stops_after_an_error(self) -> None:
        with self.assertRaises(NoPlace), load.busy_cores(19):
            self.assertEqual(os.waitpid(-1, os.WNOHANG), (0, 0))
            raise NoPlace
        self.assertRaises(ChildProcessError, os.waitpid, -1, os.WNOHANG)


def main() -> int:
    """Reports each case as tools/testing/test.h does."""
    print("[BEGIN]")
    failed = False
    for group in (Plants, Judges):
        for name in unittest.defaultTestLoader.getTestCaseNames(group):
            result = unittest.TestResult()
            group(name).run(result)
            print(f"[{'PASS' if result.wasSuccessful() else 'FAIL'}] {name.removeprefix('test_')}")
            for _, trace in result.errors + result.failures:
                print(trace)
                failed = True
    print("[END]")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
