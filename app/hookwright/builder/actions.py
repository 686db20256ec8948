"""The one list of what a click or a keystroke can ask for."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from hookwright.builder import cases, documents, fields, hooks
from hookwright.builder.draft import Draft
from hookwright.builder.turn_options import drafts_in
from hookwright.errors import HookwrightError
from hookwright.lint import Finding, lint
from hookwright.spec.hook_set import clean
from hookwright.spec.tree import plain_value
from hookwright.suites.authoring import CaseData, cases_from_list, innocents


@dataclass(frozen=True)
class Action:
    op: str
    file: str = ""
    document: int = 0
    hook: int | None = None
    value: str = ""
    values: dict[str, str] = field(default_factory=dict)  # a dialog's inputs
    cases: list[CaseData] = field(default_factory=list)
    field: str = ""


def apply(draft: Draft, action: Action) -> Draft:
    if action.op not in _OPS:
        raise HookwrightError(f"The workbench has no action {action.op!r}. Reload the page.")
    return _OPS[action.op](draft, action)


def _at_agent_level(action: Action) -> bool:
    return "agent_level" in action.values


def _fix(draft: Draft, action: Action) -> Draft:
    return draft.with_text(fixed_text(draft, action.file, action.value), action.file)


def fix_key(finding: Finding) -> str:
    return f"{finding.rule}:{finding.line}:{finding.column}:{finding.fix and finding.fix.title}"


def fixed_text(draft: Draft, file: str, key: str) -> str:
    for finding in lint(draft.hook_set, thorough=False):
        if finding.fix and finding.path == file and fix_key(finding) == key:
            return finding.fix.new_text()
    raise HookwrightError("The text has changed, and this fix no longer applies.")


def _add_cases(draft: Draft, action: Action) -> Draft:
    values = action.values
    text, expected = clean(values.get("text", "")), values.get("expect", "")
    is_answer = expected in ("accepted", "rejected")
    new = cases_from_list(text, expected, None if is_answer else values.get("tool", ""))
    if not new:
        raise HookwrightError("Type at least one line.")
    return cases.with_cases(draft, new)


def _add_turn(draft: Draft, action: Action) -> Draft:
    values = defaultdict(str, action.values)
    expect = {key: values[key] for key in ("outcome", "reason") if values[key]}
    count = {"rejections": plain_value(values["rejections"])} if values["rejections"] else {}
    turn = {"name": values["name"], "prompt": values["prompt"]}
    return cases.with_cases(
        draft, [turn | {"replies": drafts_in(values["replies"]), "expect": expect | count}]
    )


_OPS: dict[str, Callable[[Draft, Action], Draft]] = {
    "select": lambda d, a: d.opening(a.file, a.document, a.hook),
    "open-hook": lambda d, a: d.opening(d.file, d.document, a.hook),
    "set": lambda d, a: fields.set_field(d, a.hook, a.field, a.value),
    "unset": lambda d, a: fields.unset_field(d, a.hook, a.field),
    "add-starter": lambda d, a: hooks.add_starter(
        d, a.value, a.values, at_agent_level=_at_agent_level(a)
    ),
    "add-blank": lambda d, a: hooks.add_blank(
        d, a.values.get("kind", ""), a.values.get("event", ""), at_agent_level=_at_agent_level(a)
    ),
    "move-up": lambda d, a: hooks.move(d, a.hook or 0, down=False),
    "move-down": lambda d, a: hooks.move(d, a.hook or 0, down=True),
    "duplicate-hook": lambda d, a: hooks.duplicate(d, a.hook or 0),
    "remove-hook": lambda d, a: hooks.remove(d, a.hook or 0),
    "add-agent": lambda d, _: documents.add_agent(d),
    "duplicate-document": lambda d, _: documents.duplicate(d),
    "remove-document": lambda d, _: documents.remove(d),
    "rewrite": lambda d, a: documents.rewrite_as_v2(d, a.values.get("name", "").strip()),
    "merge-fragment": lambda d, a: documents.merge_fragment(d, a.value),
    "fix": _fix,
    "add-cases": _add_cases,
    "add-turn": _add_turn,
    "add-case": lambda d, a: cases.with_cases(d, a.cases),
    "add-innocents": lambda d, _: cases.with_cases(d, innocents()),
}
