"""Reopens a guard in the guard builder, and keeps its generated cases in step."""

from collections.abc import Mapping
from typing import Any

from hookwright.builder import cases, fields
from hookwright.builder.draft import Draft
from hookwright.effects.guard import flattened
from hookwright.effects.guard_script import read_settings
from hookwright.effects.parts import UnreadableError
from hookwright.errors import HookwrightError
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec.document import Hook
from hookwright.spec.events import HookEvent
from hookwright.spec.policy import ToolPolicy
from hookwright.starters.guard_cases import GuardCases
from hookwright.starters.guard_form import GuardSettings, guard_inputs, settings_from
from hookwright.starters.guards import edited_script
from hookwright.starters.starter import Input
from hookwright.suites.authoring import CaseData, add_cases
from hookwright.suites.references import without_cases

_SELECTING = ("agent", "activate")  # the keys that only make a case meet the guard


def settings_of(hook: Hook) -> GuardSettings | None:
    """None unless the builder can show this hook."""
    is_candidate = hook.has_matcher and hook.text_field == "script"
    return read_settings(hook.own_text) if is_candidate else None


def inputs_of(hook: Hook) -> tuple[Input, ...]:
    return guard_inputs(*_require_guard(hook))


def edit_guard(draft: Draft, index: int, typed: Mapping[str, str]) -> Draft:
    hook = draft.require_hook(index)
    event, old = _require_guard(hook)
    policy = [pattern.text for pattern in ToolPolicy.of(draft.resolved.policy).deny]
    # Patterns from a policy that is kept elsewhere stay.
    denies = dict.fromkeys([*flattened(old.get("policy_denies", [])), *policy])
    new = settings_from(event, typed, list(denies))
    new_cases = _generated_cases(hook, event, new)
    draft = fields.set_field(draft, index, "script", edited_script(hook.own_text, new))
    return _with_cases_replaced(draft, hook, _former_cases(hook), new_cases)


def _require_guard(hook: Hook) -> tuple[HookEvent, GuardSettings]:
    settings = settings_of(hook)
    if settings is None or hook.known_event is None:
        raise HookwrightError("This script no longer makes one Guard from plain values.")
    return hook.known_event, settings


def _generated_cases(hook: Hook, event: HookEvent, settings: GuardSettings) -> list[CaseData]:
    return [example.for_hook(hook.id) for example in GuardCases(event, settings).all()]


def _former_cases(hook: Hook) -> list[CaseData]:
    event, old = _require_guard(hook)
    try:
        # Lint's fix may have added the policy's denies after the cases were written.
        before_fix: GuardSettings = old | {"policy_denies": []}
        return _generated_cases(hook, event, old) + _generated_cases(hook, event, before_fix)
    except (HookwrightError, UnreadableError, KeyError, ValueError):
        return []  # It was edited by hand into something that the builder never wrote cases for.


def _with_cases_replaced(
    draft: Draft, hook: Hook, old: list[CaseData], new: list[CaseData]
) -> Draft:
    """A case that somebody wrote or changed stays."""

    def is_generated(case: Any) -> bool:
        if not isinstance(case, dict):
            return False
        return {key: value for key, value in case.items() if key not in _SELECTING} in old

    cleared = cases.in_each_suite(draft, lambda _, suite: without_cases(suite, is_generated))
    agent = MAIN_AGENT if hook.is_agent_level else draft.agent
    selection: CaseData = {"agent": agent} if agent else {}
    if hook.is_on_demand:
        selection["activate"] = [hook.id]
    new = [{"name": case["name"], **selection} | case for case in new]
    for path in draft.hook_set.suites:
        if cleared.files[path] != draft.files[path]:
            return cleared.with_text(add_cases(cleared.files[path], new), path)
    return cases.with_cases(cleared, new)
