"""Recognises the shapes that hook files come in, and reads each into a `Document`."""

from dataclasses import replace
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Any

from hookwright.spec import limits
from hookwright.spec.document import Conversion, Document, Source
from hookwright.spec.events import EVENTS_BY_NAME
from hookwright.spec.fields import (
    AGENT_FIELDS,
    ENVELOPE_FIELDS,
    GLOBAL_HOOK_FIELDS,
    HOOK_FIELDS,
    POLICY_FIELDS,
    Field,
)
from hookwright.spec.kinds import KINDS, Kind
from hookwright.spec.policy import POLICY_NAME, ToolPattern
from hookwright.spec.spelling import Respelling, fold, spelt_as
from hookwright.spec.tree import KeyPath, ReadError, position

RIGHT_SHAPE = """\
api_version: azuresre.ai/v2
kind: HookV2
metadata:
  name: my-hook
spec:
  eventType: Stop        # or PostToolUse, with a matcher inside hook
  hook:
    type: prompt         # or command, with a script
    prompt: ..."""

_KINDS: dict[str, Kind] = {
    "extendedagent": "ExtendedAgent",
    "agentconfiguration": "ExtendedAgent",
    "globalhook": "GlobalHook",
    "hookv2": "GlobalHook",
}
_EVENT_FIELDS = dict.fromkeys(EVENTS_BY_NAME, Field(list))
_FOLDED_EVENTS = [fold(event) for event in EVENTS_BY_NAME]
# Many programs have a `start` or a `stop`. These names belong to agents.
_FOLDED_TOOL_EVENTS = [fold(name) for name, event in EVENTS_BY_NAME.items() if event.has_matcher]
# Beside the name, either would overwrite the PUT body's own.
_MISPLACED = {
    "type": "A document's `type` must be GlobalHook or ExtendedAgent.",
    "properties": "A document has one mapping of `properties` or `spec`, not both.",
}


class BrokenDocumentError(ReadError):
    """The document is surely meant for this service, and cannot be read."""


class InventedSchemaError(BrokenDocumentError):
    pass


def documents_in(source: Source) -> list[Document]:
    """What one YAML document holds: a hook document, a list response, or nothing of ours."""
    listed, prefix = source.root.value, KeyPath()
    if isinstance(listed, dict) and isinstance(listed.get("value"), list):
        listed, prefix = listed["value"], ("value",)
    places = [(*prefix, n) for n in range(len(listed))] if isinstance(listed, list) else [()]
    values = listed if isinstance(listed, list) else [listed]
    readers = (
        _Reader(replace(source), value, place)
        for value, place in zip(values, places, strict=True)
        if isinstance(value, dict)
    )
    return [document for reader in readers if (document := reader.document())]


def _get(mapping: Any, key: str) -> Any:
    return mapping.get(spelt_as(key, mapping)) if isinstance(mapping, dict) else None


def _is_event_map(value: Any) -> bool:
    return isinstance(value, dict) and any(_is_event(key, hooks) for key, hooks in value.items())


def _is_event(key: str, hooks: Any) -> bool:
    """A Helm chart's `hooks: {start: {command: ...}}` is not one, and must be left alone."""
    near = get_close_matches(fold(key), _FOLDED_EVENTS, 1, 0.85)
    if not near or not isinstance(hooks, list | dict):
        return False
    if near[0] in _FOLDED_TOOL_EVENTS:
        return True
    if key in EVENTS_BY_NAME and isinstance(hooks, list):
        return True
    return any(map(_is_surely_a_hook, hooks if isinstance(hooks, list) else [hooks]))


def _is_surely_a_hook(value: Any) -> bool:
    if any(_get(value, key) for key in ("prompt", "failMode", "maxRejections")):
        return True
    return fold(_get(value, "type")) in ("prompt", "command")


def _is_policy(lists: Any, path: str) -> bool:
    """Other programs have allow and deny lists too, so the name or a pattern must be telling."""
    if not isinstance(lists, dict) or not any(spelt_as(name, lists) for name in POLICY_FIELDS):
        return False
    file_name = PurePosixPath(path).name.lower()
    if file_name.startswith("settings."):  # Claude Code's has the same shape.
        return False
    if any(word in file_name for word in ("permission", "access-policy", "tool-policy")):
        return True
    listed = (_get(lists, name) for name in POLICY_FIELDS)
    texts = (text for each in listed if isinstance(each, list) for text in each)
    return any(isinstance(text, str) and _names_a_tool(text) for text in texts)


def _names_a_tool(text: str) -> bool:
    pattern = ToolPattern.parse(text)
    has_letters = any(character.isalpha() for character in pattern.tool)
    return has_letters and bool(pattern.tools())


def _is_another_products(top: dict[str, Any]) -> bool:
    """Claude Code nests `hooks` inside each entry; Cursor and Copilot number their files."""
    events = top.get("hooks")
    lists = [v for v in events.values() if isinstance(v, list)] if isinstance(events, dict) else []
    nested = any(isinstance(hook, dict) and "hooks" in hook for hooks in lists for hook in hooks)
    return nested or ("version" in top and "name" not in top)


class _Reader:
    def __init__(self, source: Source, top: dict[str, Any], place: KeyPath) -> None:
        self.source, self.top, self.place = source, top, place
        self.respell = Respelling()
        wrappers = (spelt_as(word, top) for word in ("properties", "spec"))
        self.wrapper = next((key for key in wrappers if key and isinstance(top[key], dict)), None)
        self.payload: dict[str, Any] = top[self.wrapper] if self.wrapper else top
        labels = (spelt_as(word, top) for word in ("type", "kind"))
        self.labels = [key for key in labels if key and fold(top[key]) in _KINDS]

    def refuse(self, error: type[ReadError], reason: str) -> ReadError:
        start = self.source.root.trail(self.place)[-1].start
        return error(reason, position(self.source.text, start))

    def kind(self) -> Kind | None:
        def has(*keys: str) -> bool:
            return any(spelt_as(key, self.payload) for key in keys)

        if self.labels:
            return _KINDS[fold(self.top[self.labels[0]])]
        event = fold(_get(self.payload, "eventType"))
        if has("eventType") and has("hook", "hookBody", "hookType"):
            return "GlobalHook"
        if has("prompt", "script", "command") and event in _FOLDED_EVENTS:
            return "GlobalHook"
        if event in _FOLDED_TOOL_EVENTS and self.wrapper:
            return "GlobalHook"
        self.refuse_invention()
        if _is_policy(self.top.get(self.policy_key() or "", self.top), self.source.path):
            return "ToolPolicy"
        if _is_another_products(self.top) or _get(self.top, "kind"):
            return None
        if _is_event_map(_get(self.payload, "hooks")) or self.is_bare_events():
            return "ExtendedAgent"
        if fold(_get(_get(self.payload, "hook"), "type")) in ("prompt", "command"):
            return "GlobalHook"
        is_agent = has("instructions", "system_prompt") and (self.wrapper or has("hooks"))
        return "ExtendedAgent" if is_agent and not _get(self.top, "type") else None

    def policy_key(self) -> str | None:
        return spelt_as("permissions", self.top)

    def is_bare_events(self) -> bool:
        events = [value for key, value in self.top.items() if _is_event(key, value)]
        hooks = [hook for hooks in events if isinstance(hooks, list) for hook in hooks]
        has_text = any(_get(hook, key) for hook in hooks for key in ("prompt", "script", "command"))
        return has_text and all(isinstance(value, list | None) for value in self.top.values())

    def refuse_invention(self) -> None:
        is_ours = "azuresre" in str(_get(self.top, "api_version"))
        kind = _get(self.top, "kind")
        if kind and _get(self.payload, "hooks") and get_close_matches(fold(kind), _KINDS, 1, 0.85):
            reason = f"There is no `kind: {kind}`. A custom agent has `kind: ExtendedAgent`."
            raise self.refuse(BrokenDocumentError, reason)
        if is_ours and "hook" in fold(kind):
            invention = f"kind: {kind}"
        elif _get(self.top, "trigger_point") and _get(self.top, "name"):
            invention = "trigger_point"
        else:
            return
        raise self.refuse(
            InventedSchemaError,
            f"This schema is invented: Azure SRE Agent has no `{invention}`, so the file cannot "
            f"be deployed. An agent-level hook has this shape:\n\n{RIGHT_SHAPE}",
        )

    def dialect(self) -> str:
        if self.wrapper and fold(self.wrapper) == "properties":
            return "PUT body"
        if not self.wrapper:
            is_hooks_only = self.is_bare_events() or [*map(fold, self.top)] == ["hooks"]
            return "fragment" if is_hooks_only else "flat"
        if not self.labels:
            return "recipe"
        return "v1" if fold(self.top[self.labels[0]]) == "agentconfiguration" else "YAML v2"

    def document(self) -> Document | None:
        if not (kind := self.kind()):
            return None
        if not KINDS[kind].has_envelope:
            return self.policy()
        envelope, payload = self.split()
        written = (*self.place, self.wrapper) if self.wrapper else self.place
        read = self.global_hook if kind == "GlobalHook" else self.agent
        properties = read(payload, written)
        name = envelope.pop("name", None)
        self.source.moves = self.respell.moves
        return Document(
            kind=kind,
            name=PurePosixPath(self.source.path).stem if name is None else str(name),
            properties=properties,
            envelope=envelope,
            source=self.source,
            dialect=self.dialect(),
            named=name is not None,
            conversions=self.respell.conversions,
        )

    def policy(self) -> Document:
        key = self.policy_key()
        lists, written = (self.top[key], (*self.place, key)) if key else (self.top, self.place)
        self.respell.moves[()] = self.place
        properties = self.respell.mapping(lists, POLICY_FIELDS, written, ("properties",))
        self.source.moves = self.respell.moves
        return Document(
            kind="ToolPolicy",
            name=POLICY_NAME,
            properties=properties,
            envelope={},
            source=self.source,
            dialect="PUT body" if key else "recipe",
            conversions=self.respell.conversions,
        )

    def split(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """What stands beside the name, and what goes under `properties`."""
        framing = {self.wrapper, spelt_as("api_version", self.top), *self.labels}
        outer = {key: value for key, value in self.top.items() if key not in framing}
        payload = dict(self.payload if self.wrapper else outer)
        parts: list[tuple[dict[str, Any], KeyPath]] = []
        if (key := spelt_as("metadata", outer)) and isinstance(outer[key], dict):
            parts.append((outer.pop(key), (*self.place, key)))
            self.respell.moves["name",] = (*self.place, key, "name")
            if not self.wrapper:
                del payload[key]
        if not self.wrapper:
            owned = {*map(fold, ENVELOPE_FIELDS), "contentfiles"}
            outer = {key: payload.pop(key) for key in list(payload) if fold(key) in owned}
        parts.append((outer, self.place))
        named = any(_get(part, "name") for part, _ in parts)
        if self.wrapper and not named and "name" in payload:
            parts.append(({"name": payload.pop("name")}, (*self.place, self.wrapper)))
        self.respell.moves[()] = self.place
        envelope: dict[str, Any] = {}
        for part, written in reversed(parts):
            envelope |= self.respell.mapping(part, ENVELOPE_FIELDS, written, ())
        for reserved in _MISPLACED:
            if reserved in envelope:
                raise self.refuse(BrokenDocumentError, _MISPLACED[reserved])
        return envelope, payload

    def agent(self, payload: dict[str, Any], written: KeyPath) -> dict[str, Any]:
        path = ("properties", "hooks")
        if self.is_bare_events():
            properties = {"hooks": payload}
            self.respell.moves[path] = written
        else:
            properties = self.respell.mapping(payload, AGENT_FIELDS, written, path[:1])
        if not isinstance(properties.get("hooks"), dict):
            return properties
        moves = self.respell.moves
        events = self.respell.mapping(properties["hooks"], _EVENT_FIELDS, moves[path], path)
        count = sum(len(hooks) for hooks in events.values() if isinstance(hooks, list))
        if count > limits.HOOKS_PER_DOCUMENT:
            raise self.refuse(
                BrokenDocumentError, f"The agent has over {limits.HOOKS_PER_DOCUMENT} hooks."
            )
        for event, hooks in events.items():
            if isinstance(hooks, list):
                events[event] = [
                    self.hook(hook, (*moves[*path, event], index), (*path, event, index))
                    for index, hook in enumerate(hooks)
                ]
        return properties | {"hooks": events}

    def hook(self, hook: Any, written: KeyPath, path: KeyPath) -> Any:
        if not isinstance(hook, dict):
            return hook
        return self.respell.mapping(hook, HOOK_FIELDS, written, path)

    def global_hook(self, payload: dict[str, Any], written: KeyPath) -> dict[str, Any]:
        path = ("properties", "hook")
        properties = self.respell.mapping(payload, GLOBAL_HOOK_FIELDS, written, path[:1])
        inside = self.respell.moves.get(path, (*written, "hook"))
        hook = self.hook(properties.get("hook", {}), inside, path)
        if not isinstance(hook, dict):
            return properties
        # Microsoft's Bicep, and some users, put the hook's own fields beside it.
        for key in list(properties):
            name = "type" if fold(key) == "hooktype" else spelt_as(key, HOOK_FIELDS)
            if name and name not in hook:
                value, place = properties.pop(key), (*written, key)
                if isinstance(value, dict) and list(value) == ["toolPattern"]:
                    value, place = value["toolPattern"], (*place, "toolPattern")
                self.respell.moves[*path, name] = place
                self.respell.conversions.append(
                    Conversion((*path, name), "place", key, f"hook.{name}")
                )
                if value is not None:
                    hook[name] = self.respell.value(value, HOOK_FIELDS[name], (*path, name))
        return properties | {"hook": hook} if hook or "hook" in properties else properties
