"""Adding, moving and removing hooks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hookwright.builder import blanks, cases, documents
from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec import edit
from hookwright.spec.document import Hook
from hookwright.spec.fields import CONTEXT_FIELDS, DOCUMENTED_EVENTS
from hookwright.starters import STARTERS


def add_starter(draft: Draft, key: str, typed: Mapping[str, str], *, at_agent_level: bool) -> Draft:
    if key not in STARTERS:
        raise HookwrightError(f"No starter is named {key!r}.")
    built = STARTERS[key].build(typed)
    draft = _add(draft, key, STARTERS[key].title, built.event, built.fields, at_agent_level)
    hook = draft.require_hook(draft.hook)
    alone = {"agent": MAIN_AGENT} if hook.is_agent_level else {}
    return cases.with_cases(draft, [case | alone for case in built.cases(hook.id)])


def add_blank(draft: Draft, kind: str, event: str, *, at_agent_level: bool) -> Draft:
    if kind not in blanks.KINDS or event not in CONTEXT_FIELDS:
        raise HookwrightError("Choose an event and a kind of hook.")
    return _add(draft, "new-hook", "", event, blanks.hook(kind, event), at_agent_level)


def move(draft: Draft, index: int, *, down: bool) -> Draft:
    hook, other = draft.require_hook(index), draft.require_hook(index + (1 if down else -1))
    if other.event != hook.event or int(hook.path[-1]) + (1 if down else -1) != other.path[-1]:
        raise HookwrightError("The hook cannot move further that way.")
    moved = draft.with_text(edit.swap_with_next(hook.document, (hook if down else other).path))
    moved = cases.renaming(moved, {hook.id: other.id, other.id: hook.id})
    return replace(moved, hook=hook.document.hooks.index(other))


def duplicate(draft: Draft, index: int) -> Draft:
    hook = _listed(draft, index)
    doubled = draft.with_text(edit.duplicate_item(hook.document, hook.path))
    shifted = {each.id: _id(each, +1) for each in _later(hook)}
    return replace(cases.renaming(doubled, shifted), hook=index + 1)


def remove(draft: Draft, index: int) -> Draft:
    hook = _listed(draft, index)
    smaller = cases.without_cases_of(draft.with_text(edit.remove(hook.document, hook.path)), [hook])
    shifted = {each.id: _id(each, -1) for each in _later(hook)}
    return replace(cases.renaming(smaller, shifted), hook=None)


def title(hook: Hook) -> str:
    """The comment right above a hook, since the service gives those of a custom agent no name."""
    source = hook.document.source
    line_start = source.text.rfind("\n", 0, source.offset(hook.path))
    above = source.text[source.text.rfind("\n", 0, max(line_start, 0)) + 1 : line_start + 1]
    return above.strip("# \n") if above.lstrip().startswith("#") else ""


def _add(
    draft: Draft, name: str, about: str, event: str, fields: dict[str, Any], at_agent_level: bool
) -> Draft:
    agent = draft.open_document
    if at_agent_level or event not in DOCUMENTED_EVENTS or not agent or agent.kind == "GlobalHook":
        properties = {
            "eventType": event,
            "activationMode": "always",
            "description": about,
            "hook": fields,
        }
        return documents.add(draft, "GlobalHook", name, properties)
    last = max((int(hook.path[-1]) for hook in agent.hooks if hook.event == event), default=-1)
    path = ("properties", "hooks", event, last + 1)
    if agent.source.node(path):
        raise HookwrightError(f"`{event}` holds something that is not a hook. Mend it in the YAML.")
    draft = draft.with_text(
        edit.set_value(agent, path, fields, {(): [f"# {about}"] if about else []})
    )
    return replace(draft, hook=[hook.path for hook in draft.require_document().hooks].index(path))


def _listed(draft: Draft, index: int) -> Hook:
    if (hook := draft.require_hook(index)).is_agent_level:
        raise HookwrightError("An agent-level hook is a document of its own.")
    return hook


def _later(hook: Hook) -> list[Hook]:
    hooks = hook.document.hooks
    return [each for each in hooks[hooks.index(hook) + 1 :] if each.event == hook.event]


def _id(hook: Hook, shift: int) -> str:
    return replace(hook, path=(*hook.path[:-1], int(hook.path[-1]) + shift)).id
