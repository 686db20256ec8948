"""Keeps a draft's test cases in step with its hooks."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import filterfalse
from typing import Any

from hookwright.builder.draft import Draft
from hookwright.spec import emit
from hookwright.spec.document import Hook
from hookwright.spec.entries import Entries
from hookwright.spec.splicing import EditError, Parsed, SpanEdit, apply, value_at
from hookwright.spec.tree import Node, ReadError, parse
from hookwright.suites.authoring import CaseData, add_cases

SUITE = "cases.test.yaml"
_NAMING = {("agent",), ("cases", "agent"), ("cases", "activate"), ("cases", "deactivate")}


def with_cases(draft: Draft, cases: Iterable[CaseData]) -> Draft:
    """Each names its agent, which keeps it right when the hook set gains a second one."""
    path = draft.file if draft.file in draft.hook_set.suites else SUITE
    agent = {"agent": draft.agent} if draft.agent else {}
    cases = [{"name": case.get("name"), **agent} | case for case in cases]
    return draft.with_text(add_cases(draft.files.get(path, ""), cases), path)


def following(before: Draft, after: Draft) -> Draft:
    """After the open document is renamed, its cases name it anew."""
    old, new = before.require_document(), after.open_document
    others = {document.name for document in before.hook_set.documents if document is not old}
    if not new or others & {old.name, new.name}:
        return after
    ids = {a.id: b.id for a, b in zip(old.hooks, new.hooks, strict=True)}
    return renaming(after, ids | {old.name: new.name})


def renaming(draft: Draft, names: Mapping[str, str]) -> Draft:
    """Cases name a custom agent's hooks by position, so moving a hook has to move them too."""
    for path in draft.hook_set.suites:
        text = draft.files[path]
        with suppress(ReadError):  # A suite that is being typed is left as it is.
            for node in sorted(_references(text), key=lambda node: -node.start):
                if names.get(node.value, node.value) != node.value:
                    text = text[: node.start] + _written(names[node.value]) + text[node.end :]
        draft = draft.with_text(text, path)
    return draft


def without_cases_of(draft: Draft, removed: Iterable[Hook]) -> Draft:
    """Drops cases that test only these hooks. One that tests others too is left to fail loudly."""
    ids = {hook.id for hook in removed} - {h.id for h in draft.hook_set.hooks if h.is_agent_level}
    for path in draft.hook_set.suites:
        with suppress(ReadError, EditError):
            draft = draft.with_text(_without(draft.files[path], ids), path)
    return renaming(draft, {each: f"{each} (removed)" for each in ids})


def _without(suite: str, ids: set[str]) -> str:
    def is_moot(case: Any) -> bool:
        match case:
            case {"expect": {"verdicts": dict(verdicts), **others}}:
                return not others and verdicts.keys() <= ids
        return False

    def splice(listed: Entries) -> str:
        for index in reversed(moot):  # From the end, so that the earlier spans stay true.
            listed.text = listed.remove(index)
        return listed.text

    roots = parse(suite)
    cases = value_at([root.value for root in roots], (0, "cases"))
    moot = [n for n, case in enumerate(cases if isinstance(cases, list) else ()) if is_moot(case)]
    edit = SpanEdit(0, ("cases",), lambda cases: [*filterfalse(is_moot, cases)], splice)
    return apply(Parsed(suite, roots), [edit]).text if moot else suite


def _references(suite: str) -> Iterable[Node]:
    for root in parse(suite):
        for path, node in root.walk():
            place = tuple(step for step in path if isinstance(step, str))
            if place == ("cases", "expect", "verdicts"):
                yield from node.keys
            elif place in _NAMING and isinstance(node.value, str):
                yield node


def _written(name: str) -> str:
    return emit.inline(name) if set(name) & set(",[]{}?:") else emit.scalar(name)
