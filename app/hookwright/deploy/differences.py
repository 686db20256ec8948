"""Compares documents field by field, past the nulls and defaults that the service adds."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

from hookwright.agent_api.connection import Body
from hookwright.deploy.text_diff import text_diff
from hookwright.spec import emit
from hookwright.spec.fields import (
    DROPPED_PROPERTIES,
    EVENTS,
    GLOBAL_HOOK_FIELDS,
    HOOK_FIELDS,
    Field,
)
from hookwright.spec.tree import KeyPath

_NEVER_RETURNED = (*DROPPED_PROPERTIES, "agentType")
_ALWAYS_COMPARED = ("hooks", "hook", "eventType", "activationMode")
_TEXTS = ("prompt", "script", "command", "instructions")
_EVENT_SPELLINGS = {event.lower(): event for event in EVENTS}


@dataclass(frozen=True)
class Difference:
    path: KeyPath
    old: Any  # None where the field is unset or at its default
    new: Any

    @property
    def field(self) -> str:
        steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return "".join(steps).removeprefix(".") or "the whole document"

    @property
    def is_dropped_setting(self) -> bool:
        is_setting = isinstance(self.old, str | int) and self.path[-1] not in (*_TEXTS, "type")
        return is_setting and self.new is None

    @property
    def inline(self) -> tuple[str, str] | None:
        """Both values, where they are short enough to share a line."""
        values = (self.old, self.new)
        if any(isinstance(each, dict) for each in values) or self.path[-1] in _TEXTS:
            return None
        field = (HOOK_FIELDS | GLOBAL_HOOK_FIELDS).get(str(self.path[-1]))
        unset = f"{field.default} (default)" if field and field.default else "unset"
        old, new = (unset if v is None else json.dumps(v, ensure_ascii=False) for v in values)
        return (old, new) if len(old + new) < 160 else None

    def lines(self) -> list[str]:
        diff = text_diff(_text(self.old), _text(self.new))
        return [line.removesuffix("\n") for line in diff if line != "@@ line 1"]


def differences(old: Body | None, new: Body | None) -> list[Difference]:
    return list(_compare(_essence(old), _essence(new), ()))


def unmet(sent: Body | None, stored: Body | None, before: Body | None = None) -> list[Difference]:
    """Like `differences`, but a field that only the service ever set is the service's own."""
    if sent is None or stored is None:
        return differences(sent, stored)
    ours = {key for body in (sent, before) if body for key in _keys_set(body)}
    ours.update(_ALWAYS_COMPARED, HOOK_FIELDS, EVENTS)
    return [
        each
        for each in differences(sent, stored)
        if each.old is not None or isinstance(each.path[-1], int) or each.path[-1] in ours
    ]


def event_named(key: str) -> str:
    return _EVENT_SPELLINGS.get(key.lower(), key)


def events_of(body: Body | None) -> dict[str, list[Body]]:
    events = (body["properties"].get("hooks") if body else None) or {}
    return {event_named(key): hooks for key, hooks in events.items() if hooks}


def _keys_set(value: Any) -> Iterator[str]:
    for key, each in value.items() if isinstance(value, dict) else ():
        if each is not None:
            yield key
            for child in each if isinstance(each, list) else [each]:
                yield from _keys_set(child)


def _essence(body: Body | None) -> Body | None:
    if body is None:
        return None
    properties = {k: v for k, v in body["properties"].items() if k not in _NEVER_RETURNED}
    if body["type"] == "ExtendedAgent":
        properties.pop("hooks", None)
        events = events_of(body).items()
        hooks = {"hooks": {e: [_plain(h, HOOK_FIELDS) for h in listed] for e, listed in events}}
    else:
        hooks = {"hook": _plain(properties.pop("hook", None) or {}, HOOK_FIELDS)}
    beside = {"tags": sorted(body.get("tags") or (), key=str), "owner": body.get("owner")}
    return _plain(beside | properties, GLOBAL_HOOK_FIELDS) | hooks


def _plain(values: Body, known: Mapping[str, Field]) -> Body:
    plain = {}
    for key, value in values.items():
        field = known.get(key, Field(object))
        if isinstance(value, str):
            choices = {choice.lower(): choice for choice in field.choices}
            value = choices.get(value.lower(), value.removesuffix("\n"))
        elif isinstance(value, dict):
            value = _plain(value, {})
        if value not in (None, "", [], {}, field.default):
            plain[key] = value
    return plain


def _compare(old: Any, new: Any, path: KeyPath) -> Iterator[Difference]:
    if old == new:
        return
    if len(path) == 2 and path[0] == "hooks":
        yield from _compare_hooks(old or [], new or [], path)
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _compare(old.get(key), new.get(key), (*path, key))
    else:
        yield Difference(path, old, new)


def _compare_hooks(old: list[Body], new: list[Body], path: KeyPath) -> Iterator[Difference]:
    """Lines the two lists up first, so that one added hook is not a change to all the others."""
    left, right = ([json.dumps(hook, sort_keys=True) for hook in hooks] for hooks in (old, new))
    for _, i, i_end, j, j_end in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        for offset, (was, now) in enumerate(zip_longest(old[i:i_end], new[j:j_end])):
            yield from _compare(was, now, (*path, (i if now is None else j) + offset))


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, dict):
        return emit.dump(value)
    return (value if isinstance(value, str) else json.dumps(value, indent=2)) + "\n"
