"""Adding, moving and removing hooks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hookwright.builder import blanks, cases, documents, side_files
from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec import edit
from hookwright.spec.document import Hook
from hookwright.spec.events import EVENTS_BY_NAME
from hookwright.spec.kinds import AGENT_LEVEL_HOOK
from hookwright.spec.policy import ToolPolicy
from hookwright.starters import STARTERS


def add_starter(draft: Draft, key: str, typed: Mapping[str, str], *, at_agent_level: bool) -> Draft:
    if key not in STARTERS:
        raise HookwrightError(f"No starter is named {key!r}.")
    denies = [pattern.text for pattern in ToolPolicy.of(draft.resolved.policy).deny]
    built = STARTERS[key].build(typed, policy_denies=denies)
    draft = _add(draft, key, STARTERS[key].title, built.event, built.fields, at_agent_level)
    draft = side_files.with_files_beside(draft, draft.file, built.files)
    hook = draft.require_hook(draft.hook)
    alone = {"agent": MAIN_AGENT} if hook.is_agent_level else {}
    return cases.with_cases(draft, [case | alone for case in built.cases(hook.id)])


def add_blank(draft: Draft, kind: str, event: str, *, at_agent_level: bool) -> Draft:
    if kind not in blanks.KINDS or event not in EVENTS_BY_NAME:
        raise HookwrightError("Choose an event and a kind of hook.")
    fields = blanks.hook(kind, EVENTS_BY_NAME[event])
    return _add(draft, "new-hook", "", event, fields, at_agent_level)


def move(draft: Draft, index: int, *, down: bool) -> Draft:
    step = 1 if down else -1
    hook, other = draft.require_hook(index), draft.require_hook(index + step)
    if other.id != _shifted_id(hook, step):
        raise HookwrightError("The hook cannot move further that way.")
    upper = hook if down else other
    moved = draft.with_text(edit.swap_with_next(hook.document, upper.path))
    moved = cases.following(moved, {hook.id: other.id, other.id: hook.id})
    return replace(moved, hook=index + step)


def duplicate(draft: Draft, index: int) -> Draft:
    hook = _custom_agent_hook(draft, index)
    doubled = draft.with_text(edit.duplicate_item(hook.document, hook.path))
    doubled = side_files.with_own_copies(doubled, below=doubled.require_hook(index + 1).path)
    shifted = {each.id: _shifted_id(each, +1) for each in _hooks_after(hook)}
    return replace(cases.following(doubled, shifted), hook=index + 1)


def remove(draft: Draft, index: int) -> Draft:
    hook = _custom_agent_hook(draft, index)
    smaller = draft.with_text(edit.remove(hook.document, hook.path))
    smaller = side_files.without_unused(smaller, hook.document)
    shifted = {each.id: _shifted_id(each, -1) for each in _hooks_after(hook)}
    return replace(cases.following(smaller, {hook.id: None, **shifted}), hook=None)


def _add(
    draft: Draft, name: str, about: str, event: str, fields: dict[str, Any], at_agent_level: bool
) -> Draft:
    if not at_agent_level and draft.open_file and draft.open_file.error:
        raise HookwrightError("Mend this file's YAML first, or add the hook at agent level.")
    agent = draft.nearest_agent
    if at_agent_level or agent is None:
        properties = {
            "eventType": event,
            "activationMode": "always",
            "description": about,
            "hook": fields,
        }
        return documents.add(draft, AGENT_LEVEL_HOOK.name, name, properties)
    last = max((int(hook.path[-1]) for hook in agent.hooks if hook.event == event), default=-1)
    path = ("properties", "hooks", event, last + 1)
    if agent.source.node(path):
        raise HookwrightError(f"`{event}` holds something that is not a hook. Mend it in the YAML.")
    text = edit.set_value(agent, path, fields, {(): [f"# {about}"] if about else []})
    draft = draft.opening_document(agent).with_text(text)
    paths = [hook.path for hook in draft.require_document().hooks]
    return draft.opening(draft.file, draft.document, paths.index(path))


def _custom_agent_hook(draft: Draft, index: int) -> Hook:
    if (hook := draft.require_hook(index)).is_agent_level:
        raise HookwrightError("An agent-level hook is a document of its own.")
    return hook


def _hooks_after(hook: Hook) -> list[Hook]:
    hooks = hook.document.hooks
    return [each for each in hooks[hooks.index(hook) + 1 :] if each.event == hook.event]


def _shifted_id(hook: Hook, shift: int) -> str:
    return replace(hook, path=(*hook.path[:-1], int(hook.path[-1]) + shift)).id
