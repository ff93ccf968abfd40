"""The parts of the gate's trial. Each fills one section of the report."""

import hashlib
import sys
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

import plants
import verdict
from load import CORES
from rig import Broken, Rig
from source import Source
from verdict import Answer, unless

TARGET = "--target=spirv"
COUNTS_ONLY = (TARGET, "--no-clocks", "--no-growth")
SMALL_CORPUS = ("tonemap.frag.spv", "prefix_sum.comp.spv", "mesh.vert.spv")
CALIBRATION_STRENGTH = 1000
CLOCK_SECONDS = 60
TIME_LIMIT_SECONDS = 60

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Section:
    method: str = ""
    result: str = ""
    columns: tuple[str, ...] = ()
    rows: list[tuple[str, ...]] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)

    def complain(self, trial: str, complaints: list[str]) -> None:
        for complaint in complaints:
            self.wrong.append(f"{trial}: {complaint}")
            print(f"  WRONG {self.wrong[-1]}", file=sys.stderr)

    def add(self, complaints: list[str], *cells: object) -> None:
        self.rows.append((*map(str, cells), "WRONG" if complaints else "right"))
        print("  " + "; ".join(self.rows[-1]), file=sys.stderr)
        self.complain(str(cells[0]), complaints)

    def score(self) -> str:
        return f"{sum(row[-1] == 'right' for row in self.rows)} of {len(self.rows)}"


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    pool = ThreadPoolExecutor(CORES)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def compare_edit(rig: Rig, subject: str, edit: plants.Edit, *options: str) -> Answer:
    return rig.compare(rig.base, rig.commit(subject, edit), *options)


def baseline(rig: Rig) -> Answer:
    """Also leaves the base's build and counts in the cache, for the trials that follow."""
    return rig.compare(rig.base, rig.base, *COUNTS_ONLY)


def findings(answer: Answer) -> str:
    return ", ".join(answer.kinds) or "none"


def commits(rig: Rig, section: Section, limit: int) -> None:
    section.method = "`compare HEAD~1 HEAD --no-clocks --no-growth` after each of two commits."
    section.columns = ("commit", "exit", "instructions", "findings")
    for title, edit, judge in (
        ("only the README changes", plants.edit_readme, verdict.judge_quiet),
        ("`build --copt=-fno-inline` in .bazelrc", plants.forbid_inlining, verdict.judge_alarm),
    )[:limit]:
        rig.commit(title, edit)
        answer = rig.compare("HEAD~1", "HEAD", *COUNTS_ONLY)
        section.add(judge(answer), title, answer.status, f"{answer.percent:+.3f}%",
                    findings(answer))
    section.result = f"{section.score()} exit as they should"


def small_corpus(rig: Rig) -> list[str]:
    return [str(rig.bench.parent.parent / "share/sinter/corpus" / name) for name in SMALL_CORPUS]


def itself(rig: Rig, section: Section, limit: int) -> None:
    section.method = (
        f"`compare --no-cache` of a build with itself, on {len(SMALL_CORPUS)} shaders. A wrapper "
        "around `valgrind` counts the starts of Callgrind: each comparison must show one for each "
        "side at least, and a cached comparison none.")
    section.columns = ("comparisons", "alarms", "starts of Callgrind", "different totals")
    arguments = (rig.base, rig.base, *small_corpus(rig), *COUNTS_ONLY)
    rig.compare(*arguments)
    cached = rig.compare(*arguments)
    answers = in_parallel(lambda _: rig.compare(*arguments, "--no-cache"), range(min(100, limit)))

    def add(title: str, group: list[Answer], complaints: list[str]) -> None:
        totals = {a.target["instructions"][side] for a in group for side in ("base", "new")}
        section.add(complaints, f"{len(group)} {title}", sum(a.status != 0 for a in group),
                    sum(a.counters_started for a in group), len(totals))

    add("uncached", answers, [c for a in answers for c in verdict.judge_measured_again(a)])
    add("cached, as a control", [cached], unless(not cached.counters_started, "it was measured"))
    alarms = sum(answer.status != 0 for answer in answers)
    section.result = f"{alarms} alarms in {len(answers)} uncached comparisons"


def clocks(rig: Rig, section: Section, limit: int) -> None:
    section.method = (
        f"More uncached comparisons of a build with itself, with the clocks on, for {CLOCK_SECONDS}"
        " seconds. The spinners compete at the same priority. A claim of change is counted, and is "
        "wrong only if it trips the gate: a test at the 5% level may make one in twenty.")
    section.columns = ("clock", "comparisons", "claims of change", "ratios")
    arguments = (rig.base, rig.base, *small_corpus(rig), TARGET, "--no-growth", "--no-cache")
    answers: list[Answer] = []
    deadline = time.monotonic() + CLOCK_SECONDS
    while len(answers) < min(100, limit) and time.monotonic() < deadline:
        answers += in_parallel(lambda _: rig.compare(*arguments), range(CORES))
    for answer in answers:
        section.complain("with clocks", verdict.judge_measured_again(answer))
    claims = tests = 0
    for clock in ("warm", "process"):
        evidence = [e for a in answers if (e := a.target.get("clocks", {}).get(clock))]
        claimed = sum(e["verdict"] in ("slower", "faster") for e in evidence)
        ratios = sorted(e["ratio"] for e in evidence)
        span = f"{ratios[0]:.3f} to {ratios[-1]:.3f}" if ratios else ""
        section.add(unless(len(evidence) == len(answers), "a comparison lacks this clock"), clock,
                    len(evidence), claimed, span)
        claims, tests = claims + claimed, tests + len(evidence)
    alarms = sum(answer.status != 0 for answer in answers)
    section.result = f"{alarms} alarms in {len(answers)}; {claims} of {tests} clocks claim a change"


def write_run_file(rig: Rig) -> str:
    """Measures the base's worker where it lies in the rig's cache."""
    wanted = baseline(rig).target["base"]["build"]["sha256"]
    for worker in rig.cache.glob("**/builds/*/libexec/sinter/*"):
        if worker.is_file() and hashlib.sha256(worker.read_bytes()).hexdigest() == wanted:
            path = str(rig.folder / "run.json")
            rig.run("run", "--worker", str(worker), TARGET, "--no-clocks", "--out", path)
            return path
    raise Broken(f"{rig.cache} holds no worker with the hash {wanted}")


def compare_across_paths(rig: Rig) -> Answer:
    rig.check_out(rig.base)
    far = Rig(rig.clone, rig.folder / ("a-much-longer-path-" * 5) / "and" / "deeper", rig.bench)
    return rig.compare(write_run_file(rig), write_run_file(far))


def harmless(rig: Rig, section: Section, limit: int) -> None:
    section.method = (
        "Each commit is compared with the base on the built-in corpus. For the longer path, a "
        "second clone builds the base into a second cache, and a run file from each is compared.")
    section.columns = ("change", "binary", "total", "pass that moved most", "exit")
    baseline(rig)
    edits = list(plants.HARMLESS.items())[:limit]
    results = in_parallel(lambda e: (e[0], compare_edit(rig, e[0], e[1], *COUNTS_ONLY)), edits)
    if limit > len(edits):
        results.append(("longer checkout and cache paths", compare_across_paths(rig)))
    for title, answer in results:
        name, rise = max(answer.rises().items(), key=lambda row: abs(row[1]))
        section.add(verdict.judge_quiet(answer), title,
                    "changed" if answer.binary_changed else "same", f"{answer.percent:+.4f}%",
                    f"{name} {rise:+,}" if rise else "none", answer.status)
    changed = sum(answer.binary_changed for _, answer in results)
    section.complain("all", unless(changed >= len(results) // 2, "too few changed the binary"))
    largest = max((answer.percent for _, answer in results), key=abs)
    section.result = (f"{section.score()} pass; {changed} change the binary; "
                      f"the largest movement is {largest:+.4f}%")


def calibrate(rig: Rig, chosen: list[plants.Slowdown]) -> list[int]:
    """The strength of each slowdown, from one build that has them all. No two share a pass."""
    def plant_all(source: Source) -> None:
        for slowdown in chosen:
            slowdown.plant(source, CALIBRATION_STRENGTH)

    answer = compare_edit(rig, "Calibrate", plant_all, *COUNTS_ONLY)
    wanted = answer.target["instructions"]["base"] * verdict.PLANTED_PERCENT / 100
    costs = [answer.rises()[slowdown.pass_name] for slowdown in chosen]
    if min(costs) <= 0:
        raise Broken(f"the plant in {chosen[costs.index(min(costs))].pass_name} cost nothing")
    return [round(CALIBRATION_STRENGTH * wanted / cost) for cost in costs]


def try_slowdown(rig: Rig, slowdown: plants.Slowdown, strength: int) -> Answer:
    def attempt(strength: int) -> Answer:
        return compare_edit(rig, "Change a pass", lambda source: slowdown.plant(source, strength),
                            *COUNTS_ONLY)

    answer = attempt(strength)
    if verdict.is_calibrated(answer) or answer.percent <= 0:
        return answer
    # The plant also changed how the C compiler treats the code around it.
    return attempt(round(strength * verdict.PLANTED_PERCENT / answer.percent))


def slowdowns(rig: Rig, section: Section, limit: int) -> None:
    section.method = (
        "Each commit adds work to one pass's function. A build with every plant at a known "
        f"strength gives the strength that costs {verdict.PLANTED_PERCENT}% of the built-in "
        f"corpus's instructions; the cost must come within {verdict.PLANTED_TOLERANCE} points. "
        "The pass must come first in the JSON's ranking, and be the first that the text names.")
    section.columns = ("pass", "form", "pass's share", "cost", "exit", "first in JSON", "in text")
    base = baseline(rig).target
    shares = {str(row["name"]): float(100 * row["base"] / base["instructions"]["base"])
              for row in base["passes"] if row["base"] and row["name"] != "(between passes)"}
    # The largest passes hide a slowdown best, so they are never the ones left out.
    passes = sorted(shares, key=lambda name: -shares[name])
    chosen = plants.choose_slowdowns(passes, min(20, limit))
    strengths = [strength for start in range(0, len(chosen), len(passes))
                 for strength in calibrate(rig, chosen[start:start + len(passes)])]
    answers = in_parallel(lambda pair: try_slowdown(rig, *pair), zip(chosen, strengths))
    for slowdown, answer in zip(chosen, answers):
        name = slowdown.pass_name
        section.add(verdict.judge_slowdown(answer, name), name, slowdown.form,
                    f"{shares[name]:.2f}%", f"{answer.percent:+.3f}%", answer.status,
                    next(iter(answer.rises())), answer.first_pass_in_text())
    section.result = (f"{section.score()} caught and ranked first, in "
                      f"{len({s.pass_name for s in chosen})} of the {len(passes)} passes that run")


def faults(rig: Rig, section: Section, limit: int) -> None:
    section.method = ("Each fault must be reported by a finding of its own kind, whatever else "
                      "trips. Only the quadratic is compared with the growth probe on.")
    section.columns = ("fault", "instructions", "kind wanted", "findings", "the finding")
    baseline(rig)
    chosen = plants.FAULTS[:limit]

    def attempt(fault: plants.Fault) -> Answer:
        options = (TARGET, "--no-clocks") if fault.kind == "growth" else COUNTS_ONLY
        return compare_edit(rig, fault.title, fault.plant, *options)

    for fault, answer in zip(chosen, in_parallel(attempt, chosen)):
        texts = (f["text"] for f in answer.target["findings"] if f["kind"] == fault.kind)
        section.add(verdict.judge_finding(answer, fault.kind, fault.blamed), fault.title,
                    f"{answer.percent:+.3f}%", fault.kind, findings(answer), next(texts, ""))
    section.result = f"{section.score()} caught by the right kind of finding"


def add_comment(source: Source, number: int) -> None:
    source.splice(source.entry("lower-copies").path, 0, 0, f"// Change {number}.\n")


def bisect(rig: Rig, section: Section, limit: int) -> None:
    length, broken, planted = 16, 8, 11
    section.method = (
        f"{length} commits follow the base, and each changes the compiler's source. Number "
        f"{broken}, in the middle where a search looks first, does not build, and the next repairs "
        f"it. Number {planted} slows a pass.")
    section.columns = ("planted", "stepped over", "exit")
    slowdown = plants.Slowdown("simplify", "new helper function")
    [strength] = calibrate(rig, [slowdown])
    special: dict[int, plants.Edit] = {
        broken: plants.break_build,
        broken + 1: plants.repair_build,
        planted: lambda source: slowdown.plant(source, strength),
    }
    history = [rig.base]
    for number in range(1, length + 1):
        comment = partial(add_comment, number=number)
        history.append(rig.commit(f"Change {number}", special.get(number, comment), history[-1]))
    done = rig.run("bisect", history[0], history[-1], TARGET)
    met = f"Change {broken}: does not build" in done.stderr
    section.add(verdict.judge_bisection(done.returncode, done.stdout, history[planted], "simplify")
                + unless(met, "it never met the commit that does not build"),
                history[planted][:12], history[broken][:12] if met else "none", done.returncode)
    section.result = f"{'missed' if section.wrong else 'found'} in a history of {length}"


def speed(rig: Rig, section: Section, limit: int) -> None:
    section.method = (
        "`compare BASE NEW --no-cache` of two different builds that are in the cache: the built-in "
        "corpus, every target, counts, growth and clocks. No load is added.")
    section.columns = ("cores", "targets", "seconds", "limit")
    new = rig.commit("comments that shift lines", plants.shift_lines)
    rig.compare(rig.base, new, *small_corpus(rig), *COUNTS_ONLY)
    answer = rig.compare(rig.base, new, "--no-cache")
    section.add(verdict.judge_measured_again(answer)
                + unless(answer.seconds < TIME_LIMIT_SECONDS, "too slow"),
                CORES, len(answer.targets), f"{answer.seconds:.1f}", TIME_LIMIT_SECONDS)
    section.result = f"{answer.seconds:.1f} seconds on {CORES} cores"


@dataclass(frozen=True)
class Part:
    title: str
    run: Callable[[Rig, Section, int], None]  # the number is the most trials that it may make
    niceness: int | None = 19  # of the spinners; None: no spinners


PARTS = {
    "speed": Part("The time of a comparison", speed, niceness=None),
    "slowdowns": Part("Planted slowdowns", slowdowns),
    "faults": Part("A quadratic, two leaks and a bad rule", faults),
    "bisect": Part("Bisecting", bisect),
    "commits": Part("A README and a build flag", commits),
    "harmless": Part("Harmless commits", harmless),
    "itself": Part("A build against itself", itself),
    "clocks": Part("The clocks, on a build against itself", clocks, niceness=0),
}
