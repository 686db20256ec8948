"""Keeps a draft's test cases in step with its hooks."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace

from hookwright.builder.draft import Draft
from hookwright.builder.pairing import pair_up
from hookwright.builder.titles import title
from hookwright.spec.document import Document, Hook
from hookwright.spec.hook_set import HookSet
from hookwright.spec.kinds import CUSTOM_AGENT
from hookwright.spec.tree import value_at
from hookwright.suites import references
from hookwright.suites.authoring import CaseData, add_cases
from hookwright.suites.references import Moves

SUITE = "cases.test.yaml"


def with_cases(draft: Draft, cases: Iterable[CaseData]) -> Draft:
    """Each names its agent, which keeps it right when the hook set gains a second one."""
    usual = next((path for path in draft.files if path.casefold() == SUITE), SUITE)
    path = draft.file if draft.file in draft.hook_set.suites else usual
    agent = {"agent": draft.agent} if draft.agent else {}
    cases = [{"name": case.get("name"), **agent} | case for case in cases]
    return draft.with_text(add_cases(draft.files.get(path, ""), cases), path)


def following(draft: Draft, hooks: Moves, agents: Moves | None = None) -> Draft:
    """Cases name a custom agent's hooks by position, so moving a hook has to move them too."""
    return in_each_suite(draft, lambda _, suite: _followed(suite, hooks, agents or {}))


def in_each_suite(draft: Draft, change: Callable[[str, str], str]) -> Draft:
    """`change` is given each suite's path and text."""
    changed = {path: change(path, draft.files[path]) for path in draft.hook_set.suites}
    return replace(draft, files=draft.files | changed)


def count(draft: Draft) -> int:
    return sum(references.count_cases(draft.files[path]) for path in draft.hook_set.suites)


def suites_for(hook_set: HookSet, other: HookSet) -> dict[str, str]:
    """The hook set's suites, naming each hook and agent as another version of the set does."""
    hooks: dict[str, str | None] = {}
    agents: dict[str, str | None] = {}
    for document, counterpart in _counterparts(hook_set, other):
        if document.kind == CUSTOM_AGENT.name and counterpart.name != document.name:
            agents[document.name] = counterpart.name
        pairs = pair_up(_descriptions(counterpart), _descriptions(document))
        for index, hook in enumerate(document.hooks):
            is_only_hook = len(document.hooks) == len(counterpart.hooks) == 1
            if (place := pairs.get(index, 0 if is_only_hook else None)) is not None:
                hooks[hook.id] = counterpart.hooks[place].id
            elif len(counterpart.hooks) < len(document.hooks):
                hooks[hook.id] = None
    moved = {old: new for old, new in hooks.items() if old != new}
    return {path: _followed(hook_set.files[path], moved, agents) for path in hook_set.suites}


def _followed(suite: str, hooks: Moves, agents: Moves) -> str:
    if hooks:
        suite = references.follow_hooks(suite, hooks)
    return references.follow_agents(suite, agents) if agents else suite


def _counterparts(hook_set: HookSet, other: HookSet) -> Iterable[tuple[Document, Document]]:
    """A document keeps its name, or else its place in its file."""
    names = {(each.kind, each.name) for each in hook_set.documents}
    by_name = {(each.kind, each.name): each for each in other.documents}
    renamed = {_place(each): each for key, each in by_name.items() if key not in names}
    for document in hook_set.documents:
        counterpart = by_name.get((document.kind, document.name)) or renamed.get(_place(document))
        if counterpart:
            yield document, counterpart


def _place(document: Document) -> tuple[str, str, int]:
    return document.kind, document.source.path, document.source.number


def _descriptions(document: Document) -> list[str]:
    return [_description(hook) for hook in document.hooks]


def _description(hook: Hook) -> str:
    fields = value_at(hook.document.authored_properties, hook.path[1:])
    return f"{hook.event} {title(hook)}\n{json.dumps(fields, ensure_ascii=False)}"
