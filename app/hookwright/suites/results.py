"""Runs cases and holds what happened against what they expect."""

import json
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Literal

from hookwright.simulation.players import judges_for
from hookwright.simulation.steps import HookRun, as_json
from hookwright.simulation.workers import Workers
from hookwright.suites.cases import Case, SuitePlan
from hookwright.suites.people import AskingRunner, PersonalVerdict
from hookwright.suites.playing import ERRORS, Play, play

MOST_REPEATS = 100
# What each ceiling measures in one play.
CEILINGS: dict[str, Callable[[list[HookRun]], int]] = {
    "max_errors": lambda runs: sum(run.verdict in ERRORS for run in runs),
    "max_reason_length": lambda runs: max((len(r.reason) for r in runs if r.trace), default=0),
    "max_milliseconds": lambda runs: max(
        (round(run.trace.seconds * 1000) for run in runs if run.trace), default=0
    ),
}


@dataclass(frozen=True)
class Result:
    index: int
    case: Case
    play: Play  # of the repeats, the first that failed
    status: Literal["passed", "failed", "undecided"]
    failures: list[str]
    questions: list[dict[str, str]]  # that a person could settle
    seconds: float
    runs: int
    flips: int  # runs whose verdicts were not the most common ones
    unreadable: int  # runs in which a judge's reply held no verdict

    @property
    def notes(self) -> list[str]:
        """What a reader should know even of a case that passed."""
        errors = (run for run in self.play.runs if run.verdict in ERRORS)
        notes = [*dict.fromkeys(f"{run.hook}: {run.verdict}. {run.reason}" for run in errors)]
        if self.flips:
            notes.append(f"The verdicts flipped in {self.flips} of {self.runs} runs.")
        if self.unreadable and self.runs > 1:
            notes.append(f"A judge gave no verdict in {self.unreadable} of {self.runs} runs.")
        return notes

    def as_json(self, with_steps: bool = True) -> dict[str, Any]:
        return heading(self.index, self.case) | {
            "status": self.status,
            "passed": self.status == "passed",
            "failures": self.failures,
            "notes": self.notes,
            "expect": self.case.expect,
            "observed": self.play.observed,
            "verdicts": self.play.verdicts,
            "questions": self.questions,
            "seconds": round(self.seconds, 4),
            "runs": self.runs,
            "flips": self.flips,
            "unreadable": self.unreadable,
            "steps": [as_json(step) for step in self.play.steps] if with_steps else None,
        }


def heading(index: int, case: Case) -> dict[str, Any]:
    return {"index": index, "suite": case.suite, "line": case.line, "name": case.name}


def run_cases(
    plan: SuitePlan,
    bench: Workers,
    repeat: int = 1,
    verdicts: Mapping[str, PersonalVerdict] | None = None,
    only: Iterable[int] | None = None,
) -> Generator[Result, None, None]:
    """Results as they finish. `verdicts` answers the `questions` of an earlier run, by key."""
    judges = judges_for(bench.model)

    def run(index: int) -> Result:
        runner = AskingRunner(bench.sandbox, judges, bench.cancel, verdicts or {})
        return _result(index, plan.cases[index], runner, bench, repeat)

    return bench.each(run, range(len(plan.cases)) if only is None else only)


def in_order(results: Iterator[Result]) -> Iterator[Result]:
    early: dict[int, Result] = {}
    due = 0
    for result in results:
        early[result.index] = result
        while due in early:
            yield early.pop(due)
            due += 1


def _result(index: int, case: Case, runner: AskingRunner, bench: Workers, repeat: int) -> Result:
    started = perf_counter()
    endings = Counter[str]()
    unreadable = 0
    failures: list[str] = []
    for _ in range(repeat):
        played = play(case.scene, case.lineup, runner, bench.model)
        if not played.doubt:  # An outage is no change of mind.
            endings[repr(played.rounds)] += 1
        unreadable += any(r.type == "prompt" and r.verdict in ERRORS for r in played.runs)
        if not failures:
            shown = played
            failures = [played.doubt] if played.doubt else [*_misses(case.expect, played)]
    return Result(
        index,
        case,
        shown,
        "undecided" if shown.doubt else "failed" if failures else "passed",
        failures,
        list(runner.questions.values()),
        perf_counter() - started,
        repeat,
        endings.total() - max(endings.values(), default=0),
        unreadable,
    )


def _misses(expect: Mapping[str, Any], played: Play) -> Iterator[str]:
    for key, wanted in expect.items():
        if key == "verdicts":
            for hook, verdict in wanted.items():
                given = played.rounds if isinstance(verdict, list) else played.verdicts
                if (got := given.get(hook, "not_matched")) != verdict:
                    yield f"{hook}: expected {_shown(verdict)}, got {_shown(got)}"
        elif key in CEILINGS:
            if (measured := CEILINGS[key](played.runs)) > wanted:
                yield f"{key}: expected at most {wanted:,}, got {measured:,}"
        elif key in ("reason", "additional_context"):
            # The simulator's own account of why a hook did not fire is not the hook's reason.
            reasons = (r.reason for r in played.runs if r.reason and r.verdict != "not_matched")
            text = ("\n".join(reasons) if key == "reason" else played.observed[key]) or None
            if wanted is None and text:
                yield f"{key}: expected none, got {_shown(text)}"
            elif wanted and wanted not in (text or ""):
                yield f"{key}: expected it to hold {_shown(wanted)}, got {_shown(text)}"
        elif (got := played.observed[key]) != wanted:
            yield f"{key}: expected {_shown(wanted)}, got {_shown(got)}"


def _shown(value: object) -> str:
    text = "none" if value is None else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 300 else f"{text[:300]}…"
