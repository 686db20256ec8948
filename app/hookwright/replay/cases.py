"""Turns a finding into a test case, tries it before anyone keeps it, and puts it in a suite."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from hookwright.errors import HookwrightError
from hookwright.replay.events import ReplayChoices
from hookwright.simulation.runner import Runner
from hookwright.simulation.verdicts import FAULTS
from hookwright.spec import values
from hookwright.spec.file_text import clean
from hookwright.spec.hook_set import HookSet
from hookwright.spec.splicing import Parsed, SpanEdit, apply
from hookwright.spec.tree import parse
from hookwright.suites.authoring import CaseData, add_cases
from hookwright.suites.playing import play
from hookwright.suites.reading import read_case

SUITE = "replayed.test.yaml"
OUTCOMES = {
    "answer": ("accepted", "rejected"),
    "tool": ("delivered", "withheld", "denied", "asked", "failed"),
}
MASKING_CAUTION = "Known shapes of secrets are masked with x. Read the rest before you keep it."

_ITEM_IN_NAME = re.compile(r"\(replayed (\w+)\)")


def case_from(
    finding: Mapping[str, Any], outcome: str | None, hook_set: HookSet, choices: ReplayChoices
) -> CaseData:
    """`outcome` is what the item should get, where that is not what it got."""
    subject, outcome = finding["subject"], outcome or finding["outcome"]
    if outcome not in OUTCOMES[subject]:
        raise HookwrightError(
            f"Say what {finding['id']} should get: one of {', '.join(OUTCOMES[subject])}."
        )
    resolved = hook_set.for_environment(choices.get("environment"))
    case = {
        "name": f"{finding['excerpt'][:70].rstrip()} (replayed {finding['id']})",
        "agent": choices.get("agent"),
        "activate": choices.get("activate"),
        **finding["scene"],
        "expect": {subject: outcome},
    }
    # With another environment's values, the same call may rightly get another outcome.
    if resolved.environment and any(document.value_uses for document in resolved.documents):
        case["environments"] = [resolved.environment.name]
    escaped: CaseData = values.escape({key: value for key, value in case.items() if value})
    return escaped


def try_case(case: CaseData, hook_set: HookSet, runner: Runner) -> tuple[bool, str]:
    """Whether the case passes, and a sentence that says so.

    A case is masked and has no earlier turns, so its result can differ from the replay's.
    """
    environments = case.get("environments")
    resolved = hook_set.for_environment(environments[0] if environments else None)
    read = read_case(values.fill(case, resolved.environment), resolved.documents)
    played = play(read.scene, read.lineup, runner)
    [(subject, expected)] = read.expect.items()
    if played.doubt:
        return False, f"This case is undecided now. {played.doubt}"
    if (observed := played.observed[subject]) != expected:
        return False, f"This case fails now: it expects {expected}, and gets {observed}."
    if faulty := [run.hook for run in played.runs if run.verdict in FAULTS]:
        return False, f"This case fails now: {faulty[0]} does not work as written."
    return True, "This case passes now."


def with_cases(suite_text: str, cases: Iterable[CaseData]) -> tuple[str, int]:
    """The suite, and how many cases took the place of one kept earlier for the same item."""
    text, replaced = clean(suite_text), 0
    for case in cases:
        if edit := _replacing(text, case):
            text = apply(Parsed(text, parse(text)), [edit]).text
            replaced += 1
        else:
            text = add_cases(text, [case])
    return text, replaced


def _replacing(suite_text: str, case: CaseData) -> SpanEdit | None:
    for number, root in enumerate(parse(suite_text)):
        kept = root.value.get("cases") if isinstance(root.value, dict) else None
        for index, earlier in enumerate(kept if isinstance(kept, list) else []):
            if earlier != case and _is_same_item(earlier, case):
                return _setting(number, index, case)
    return None


def _setting(number: int, index: int, case: CaseData) -> SpanEdit:
    return SpanEdit(
        number,
        ("cases",),
        lambda kept: [*kept[:index], case, *kept[index + 1 :]],
        lambda holder: holder.replace(index, case, {}),
    )


def _is_same_item(earlier: Any, case: Any) -> bool:
    """By the id in their names, or where one was renamed, by everything but name and `expect`."""
    if not isinstance(earlier, dict) or not isinstance(case, dict):
        return False
    if any(earlier.get(key) != case.get(key) for key in ("agent", "activate")):
        return False
    earlier_id = _ITEM_IN_NAME.search(str(earlier.get("name")))
    new_id = _ITEM_IN_NAME.search(str(case.get("name")))
    if earlier_id and new_id:
        return earlier_id[1] == new_id[1]
    return _situation(earlier) == _situation(case)


def _situation(case: CaseData) -> CaseData:
    return {key: value for key, value in case.items() if key not in ("name", "expect")}
