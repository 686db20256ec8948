"""Turns a finding into a test case, and tries it before anyone keeps it."""

from collections.abc import Mapping, Sequence
from typing import Any

from hookwright.errors import HookwrightError
from hookwright.simulation.runner import Runner
from hookwright.spec.document import Document
from hookwright.suites.authoring import CaseData, add_cases
from hookwright.suites.playing import play
from hookwright.suites.reading import read_suite

SUITE = "replayed.test.yaml"
OUTCOMES = {
    "answer": ("accepted", "rejected"),
    "tool": ("delivered", "withheld", "denied", "asked", "failed"),
}
MASKING_CAUTION = "Known shapes of secrets are masked with x. Read the rest before you keep it."


def case_from(
    finding: Mapping[str, Any], outcome: str | None, agent: str | None, activate: Sequence[str]
) -> CaseData:
    subject, outcome = finding["subject"], outcome or finding["outcome"]
    if outcome not in OUTCOMES[subject]:
        raise HookwrightError(
            f"Say what {finding['id']} should get: one of {', '.join(OUTCOMES[subject])}."
        )
    name = f"{finding['excerpt'][:70].rstrip()} (replayed {finding['id']})"
    case = {"name": name, "agent": agent, "activate": list(activate), **finding["scene"]}
    return {key: value for key, value in case.items() if value} | {"expect": {subject: outcome}}


def trial(case: CaseData, documents: list[Document], runner: Runner) -> tuple[bool, str]:
    """A case is masked and has no earlier turns, so it may fare otherwise than its original."""
    _, (read,) = read_suite(SUITE, add_cases("", [case]), lambda _: documents)
    played = play(read.scene, read.lineup, runner)
    ((subject, expected),) = read.expect.items()
    if played.doubt:
        return False, f"This case is undecided now. {played.doubt}"
    if played.observed[subject] == expected:
        return True, "This case passes now."
    return (
        False,
        f"This case fails now: it expects {expected}, and gets {played.observed[subject]}.",
    )
