"""Keeps a draft's test cases in step with its hooks."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from hookwright.builder import counterparts
from hookwright.builder.draft import Draft
from hookwright.spec.hook_set import HookSet
from hookwright.spec.kinds import CUSTOM_AGENT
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
    found = dict(counterparts.of_documents(hook_set, other))
    # A document that is missing may only be in a file that cannot be read.
    gone = [] if other.errors else [each for each in hook_set.documents if each not in found]
    for document in gone:
        hooks |= dict.fromkeys(hook.id for hook in document.hooks)
        if document.kind == CUSTOM_AGENT.name:
            agents[document.name] = None
    for document, counterpart in found.items():
        if document.kind == CUSTOM_AGENT.name and counterpart.name != document.name:
            agents[document.name] = counterpart.name
        pairs = counterparts.of_hooks(document, counterpart)
        for index, hook in enumerate(document.hooks):
            if index in pairs:
                hooks[hook.id] = counterpart.hooks[pairs[index]].id
            elif len(counterpart.hooks) < len(document.hooks):
                hooks[hook.id] = None
    moved = {old: new for old, new in hooks.items() if old != new}
    return {path: _followed(hook_set.files[path], moved, agents) for path in hook_set.suites}


def _followed(suite: str, hooks: Moves, agents: Moves) -> str:
    if hooks:
        suite = references.follow_hooks(suite, hooks)
    return references.follow_agents(suite, agents) if agents else suite
