"""Feeds a script awkward but valid input."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hookwright.probes.findings import ProbeFinding, Severity
from hookwright.probes.subject import CAUGHT, ProbedHook
from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.loop import Conversation
from hookwright.simulation.steps import HookRun
from hookwright.suites.authoring import CaseData
from hookwright.suites.playing import ERRORS

_AWKWARD = {
    "quotes": """It's "quoted", 100% of it""",
    "backslashes": r"C:\users\ops\new\x",
    "newlines": "one\n\ttwo\r\nthree\n",
    "non-ASCII text": "Olá 日本語 🚨",
    "shell characters": "$HOME * ? [a] ; -n",
    "control characters": "\x1b[31mred\x1b[0m",
}
_LOG_LINE = "10:00:00 GET /healthz 200 12 ms\n"
_MEGABYTE = 2**20
# The share of its time-out past which a slower machine could tip a script over.
_HEADROOM = 0.5


@dataclass(frozen=True)
class Trial:
    label: str
    given: CaseData
    keeps_verdict: bool = False  # it only adds to the plain input
    is_documented: bool = True


def plain_trial(given: CaseData) -> Trial:
    text = given["answer"] if "answer" in given else given["tool"]["input"]["command"]
    return Trial(f"`{text:.60}`", given)


def probe_contexts(subject: ProbedHook, plain: CaseData) -> Iterator[ProbeFinding]:
    expected = subject.run(plain)
    trials = _answers(plain) if "answer" in plain else _calls(plain, subject.hook.event)
    yield from faults_in(subject, plain_trial(plain), expected, "pass")
    if expected.verdict in (*ERRORS, "reject_ignored"):  # Awkward input would only say the same.
        return
    every = [*trials, *_missing_keys(subject, plain)]
    for trial, run in subject.each(lambda trial: subject.run(trial.given), every):
        yield from faults_in(subject, trial, run, expected.verdict)


def faults_in(
    subject: ProbedHook, trial: Trial, run: HookRun, usual: str
) -> Iterator[ProbeFinding]:
    label = f"{trial.label}, where it objects" if usual in CAUGHT else trial.label
    timeout, seconds = subject.hook.get("timeout"), run.trace.seconds if run.trace else 0
    expect: str | dict[str, Any] = usual if trial.keeps_verdict else {"max_errors": 0}
    severity: Severity = "error" if trial.is_documented else "warning"
    if run.verdict in ERRORS:
        kind, message = _failure(run)
        is_loud = kind == "fails-closed"
        severity, label = "warning" if is_loud else severity, f"{label}: {run.reason}"
    elif run.verdict == "reject_ignored":
        kind, message = "ignored-rejection", "It says no without a reason, which counts as yes."
        expect = "reject"
    elif trial.keeps_verdict and usual in CAUGHT and run.verdict in ("pass", "explicit_allow"):
        kind, message = "slips-through", "A command that it catches gets through on awkward input."
    elif run.verdict != "undecided" and seconds > timeout * _HEADROOM:
        kind, message = "little-headroom", f"It uses over half of its {timeout} s time-out."
        severity, label = "warning", f"{label}: {seconds:.1f} s"
        expect = {"max_milliseconds": round(timeout * _HEADROOM * 1000)}
    else:
        return
    yield subject.finding(kind, severity, message, subject.example(label, trial.given, expect))


def _failure(run: HookRun) -> tuple[str, str]:
    fails_open = run.verdict == "error_allowed"
    effect = "failMode lets everything through" if fails_open else "failMode blocks"
    if Assumption.BAD_OUTPUT in run.assumptions:
        return "broken-json", f"Its output is not a valid verdict, and then {effect}."
    cause = "times out" if run.trace and run.trace.exit_code is None else "crashes"
    return "fails-open" if fails_open else "fails-closed", f"It {cause}, and then {effect}."


def _answers(plain: CaseData) -> Iterator[Trial]:
    answer = plain["answer"]
    for label, text in _AWKWARD.items():
        yield Trial(f"an answer with {label}", {"answer": f"{text} {answer}"})
    yield Trial("an empty answer", {"answer": ""})
    yield Trial("a 30 KB answer", {"answer": _LOG_LINE * 1000 + answer})


def _calls(plain: CaseData, event: str) -> Iterator[Trial]:
    call = plain["tool"]
    command, result = call["input"]["command"], call.get("result", "")
    for label, text in _AWKWARD.items():
        # As a comment, it leaves what the command does as it is.
        comment = " # " + text.replace("\n", "\n# ")
        changed = call | {"input": call["input"] | {"command": command + comment}}
        yield Trial(f"a command with {label}", {"tool": changed}, keeps_verdict=True)
        if event == "PostToolUse":
            changed = call | {"result": result + text}
            yield Trial(f"a result with {label}", {"tool": changed}, keeps_verdict=True)
    yield Trial("a tool_input without `command`", {"tool": call | {"input": {}}})
    if event == "PostToolUse":
        yield Trial("an empty result", {"tool": call | {"result": ""}})
        piece = result + _LOG_LINE
        large = call | {"result": piece, "repeat": _MEGABYTE // len(piece) or 1}
        yield Trial("a 1 MB result", {"tool": large}, keeps_verdict=True)


def _missing_keys(subject: ProbedHook, plain: CaseData) -> Iterator[Trial]:
    """Microsoft documents these keys as always there, so a fault here is only a warning."""
    conversation = Conversation(subject.lineup, subject.bench.runner)
    if "answer" in plain:
        context = conversation.stop_context(plain["answer"])
    else:
        call = plain["tool"]
        fields = {"tool_name": call["name"], "tool_input": call["input"]}
        if subject.hook.event == "PostToolUse":
            fields |= {"tool_result": call.get("result", ""), "tool_succeeded": True}
        context = conversation.context(subject.hook.event, **fields)
    for key in ("execution_summary", "final_output", "tool_input", "tool_result"):
        if key in context:
            without = {name: value for name, value in context.items() if name != key}
            yield Trial(f"a context without `{key}`", {"context": without}, is_documented=False)
