"""Decides whether the gate answered rightly. Each judge returns what was wrong: nothing, if so."""

import re
from dataclasses import dataclass
from typing import Any

PLANTED_PERCENT = 0.5
PLANTED_TOLERANCE = 0.02  # in points: a plant further off than this is not the trial we claim


@dataclass(frozen=True)
class Answer:
    """What one `compare` gave."""

    status: int
    text: str
    document: dict[str, Any]
    seconds: float = 0
    counters_started: int = 0  # Callgrind processes, as seen from outside

    @property
    def targets(self) -> list[Any]:
        return list(self.document["targets"])

    @property
    def target(self) -> Any:
        """For a trial that measures a plant, and so must have chosen its target."""
        if len(self.targets) != 1:
            raise ValueError(f"this trial needs one target, and compare gave {len(self.targets)}")
        return self.targets[0]

    @property
    def findings(self) -> list[Any]:
        return [finding for target in self.targets for finding in target["findings"]]

    @property
    def percent(self) -> float:
        return percent(self.target["instructions"])

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(finding["kind"] for finding in self.findings))

    @property
    def binary_changed(self) -> bool:
        return bool(self.target["base"]["build"]["sha256"] != self.target["new"]["build"]["sha256"])

    def rises(self) -> dict[str, int]:
        """The instructions that each pass gained, in the gate's order."""
        return {row["name"]: row["new"] - row["base"] for row in self.target["passes"]}

    def first_pass_in_text(self) -> str:
        """The first pass that a reader of the output meets."""
        names = self.rises()
        return next((word for word in re.findall(r"[\w-]+", self.text) if word in names), "none")


def percent(change: dict[str, Any]) -> float:
    return float(100 * (change["new"] - change["base"]) / change["base"])


def unless(condition: object, complaint: str) -> list[str]:
    return [] if condition else [complaint]


def judge_quiet(answer: Answer) -> list[str]:
    passed = answer.status == 0 and answer.document["verdict"] == "pass" and not answer.kinds
    return (
        unless(passed, f"false alarm, exit {answer.status}: {answer.document['summary']}")
        + unless(all(target["shared"] for target in answer.targets), "no shader was compared")
        + unless(all(target.get("instructions", {}).get("base") for target in answer.targets),
                 "nothing was counted")
    )


def judge_measured_again(answer: Answer) -> list[str]:
    started = answer.counters_started
    enough = started >= 2 * len(answer.targets)
    return judge_quiet(answer) + unless(enough, f"Callgrind started {started} times")


def judge_alarm(answer: Answer) -> list[str]:
    failed = answer.status == 1 and answer.document["verdict"] == "fail"
    return unless(failed, f"missed, exit {answer.status}: {answer.document['summary']}")


def judge_finding(answer: Answer, kind: str, blamed: str = "") -> list[str]:
    fitting = [
        finding
        for finding in answer.findings
        if finding["kind"] == kind and blamed in finding["text"]
    ]
    naming = f" that names {blamed}" if blamed else ""
    return judge_alarm(answer) + unless(fitting, f"no {kind} finding{naming}")


def is_calibrated(answer: Answer) -> bool:
    return abs(answer.percent - PLANTED_PERCENT) <= PLANTED_TOLERANCE


def judge_slowdown(answer: Answer, pass_name: str) -> list[str]:
    in_json, in_text = next(iter(answer.rises())), answer.first_pass_in_text()
    return (
        judge_alarm(answer)
        + unless({"instructions", "pass"} & set(answer.kinds), "no finding about instructions")
        + unless(is_calibrated(answer), f"the plant cost {answer.percent:.3f}%")
        + unless(in_json == pass_name, f"the JSON ranks {in_json} first")
        + unless(in_text == pass_name, f"the text names {in_text} first")
    )


def judge_bisection(status: int, text: str, commit: str, pass_name: str) -> list[str]:
    rows = dict(re.findall(r"^([a-z ]+): +([\w-]+)", text, re.MULTILINE))
    named, blamed = rows.get("first bad commit", "none"), rows.get("pass to blame", "none")
    return (
        unless(status == 0, f"exit {status}")
        + unless(commit.startswith(named), f"it names {named}, not {commit}")
        + unless(blamed == pass_name, f"it blames {blamed}")
    )
