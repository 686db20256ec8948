"""What a document asks of a target, and the little that it may change there."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Any

from hookwright.agent_api.agent import without_nulls
from hookwright.agent_api.connection import Body
from hookwright.deploy.differences import differences, event_named, events_of, unmet
from hookwright.deploy.records import KIND_NAMES, Change, PushOptions
from hookwright.spec.document import Document
from hookwright.spec.fields import DROPPED_PROPERTIES, HOOK_FIELDS, RESERVED_PREFIX
from hookwright.spec.kinds import Kind
from hookwright.spec.problems import problems

REPLACEMENT = (
    "The hook changes type. If the service keeps the old type, the hook is deleted and created "
    "again, and guards nothing in between. If that fails, the old hook is put back."
)


@dataclass(frozen=True)
class WantedDocument:
    kind: Kind
    name: str
    envelope: Body
    properties: Body
    is_fragment: bool = False
    unsent: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}"

    def change(self, live: Body | None, options: PushOptions) -> Change:
        notes = [f"`{key}` is not sent, since the service drops it." for key in self.unsent]
        if live is None:
            after = self._new()
        elif self.kind == "GlobalHook":
            after = self._over_hook(live, options.all_fields)
        else:
            after, whole = self._over_agent(live, options.all_fields), self._over_agent(live, True)
            if kept := sorted({str(each.path[0]) for each in differences(after, whole)}):
                notes.append(
                    f"Not sent, though the document differs: {', '.join(kept)}. "
                    "Only hooks change on an existing custom agent, unless all fields are sent."
                )
        change = Change(
            kind=self.kind,
            name=self.name,
            before=live,
            after=after,
            accept_dropped=options.accept_dropped,
            notes=notes,
            loss=self._loss(live, after),
        )
        if change.action == "replace":
            change.notes.append(REPLACEMENT)
        return change

    def _new(self) -> Body:
        defaults: Body = {"handoffs": []} if self.kind == "ExtendedAgent" else {}
        head = {"name": self.name, "type": self.kind, "tags": []}
        return head | self.envelope | {"properties": defaults | self.properties}

    def _over_hook(self, live: Body, all_fields: bool) -> Body:
        """The document decides how the hook behaves. What it does not mention is kept."""
        theirs = _sendable(live["properties"])
        unknown = {k: v for k, v in (theirs.get("hook") or {}).items() if k not in HOOK_FIELDS}
        properties = theirs | {"activationMode": "always"} | self.properties
        properties["hook"] = unknown | self.properties["hook"]
        after = live | self.envelope | {"properties": properties}
        if not all_fields:
            tags = live.get("tags") or []
            after["tags"] = tags + [t for t in self.envelope.get("tags", ()) if t not in tags]
        return after

    def _over_agent(self, live: Body, all_fields: bool) -> Body:
        properties = dict(live["properties"])
        if all_fields:
            properties |= {key: value for key, value in self.properties.items() if key != "hooks"}
        properties["handoffs"] = properties.get("handoffs") or []  # Null is read, but not taken.
        for event, hooks in self.properties.get("hooks", {}).items():
            events = properties.get("hooks") or {}
            key = next((key for key in events if event_named(key) == event), event)
            if unmet(_agent_with(event, hooks), _agent_with(event, events.get(key))):
                properties["hooks"] = events | {key: hooks}
        return live | (self.envelope if all_fields else {}) | {"properties": properties}

    def _loss(self, live: Body | None, after: Body) -> str:
        left = {event: len(hooks) for event, hooks in events_of(after).items()}
        fewer = [
            f"{event} from {len(hooks)} to {left.get(event, 0)}"
            for event, hooks in events_of(live).items()
            if left.get(event, 0) < len(hooks)
        ]
        return f"This leaves {self.name} with fewer hooks: {', '.join(fewer)}." if fewer else ""


def wanted_from(documents: Iterable[Document]) -> list[WantedDocument]:
    """In the order of writing: a custom agent comes after those that it hands off to."""
    wanted = {(each.kind, each.name): _wanted(each) for each in documents}
    needs = {
        key: [("ExtendedAgent", str(name)) for name in each.properties.get("handoffs", ())]
        for key, each in wanted.items()
    }
    with suppress(CycleError):
        order = {key: n for n, key in enumerate(TopologicalSorter[Any](needs).static_order())}
        return [wanted[key] for key in sorted(wanted, key=order.__getitem__)]
    return list(wanted.values())


def digest_of(wanted: Sequence[WantedDocument], options: PushOptions) -> str:
    content = [[vars(each) for each in wanted], options.model_dump()]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def objections(documents: Sequence[Document], options: PushOptions) -> Iterator[str]:
    """Why these documents can go to no target at all."""
    seen: dict[tuple[Kind, str], Document] = {}
    for document in documents:
        where = f"{document.source.path}:{document.source.locate(('name',)).line}"
        for problem in problems(document):
            line = document.source.locate(problem.path).line
            yield f"{document.source.path}:{line}: {problem.message}"
        if document.is_fragment and not document.named:
            yield f"{where}: A `hooks:` fragment has no name. Name its custom agent (--name)."
        flagged = [document.properties, *(hook.fields for hook in document.hooks)]
        if any(each.get("enabled") is False for each in flagged):
            yield (
                f"{where}: The service drops `enabled: false`, so a push would switch this hook "
                "on. Leave the hook out, or set `activationMode: onDemand`."
            )
        first = seen.setdefault((document.kind, document.name.casefold()), document)
        if first.body() != document.body():
            yield (
                f"{where}: {first.source.path} also defines the {KIND_NAMES[document.kind]} "
                f"{document.name}, and one would overwrite the other. Merge or rename them."
            )
    for name in options.delete:
        if name.lower().startswith(RESERVED_PREFIX):
            yield f"{name} is a system hook, which is never deleted."
        elif ("GlobalHook", name.casefold()) in seen:
            yield f"{name} is both to be pushed and to be deleted. Choose one."


def _wanted(document: Document) -> WantedDocument:
    properties = _sendable(without_nulls(document.properties))
    if "hook" in properties and document.kind == "GlobalHook":
        properties["hook"] = _sendable(properties["hook"])
    if "hooks" in properties and document.kind == "ExtendedAgent":
        events = properties["hooks"].items()
        properties["hooks"] = {event: [_sendable(h) for h in hooks] for event, hooks in events}
    holders = [document.properties, *(hook.fields for hook in document.hooks)]
    unsent = tuple(key for key in DROPPED_PROPERTIES if any(key in each for each in holders))
    envelope = without_nulls(document.envelope)
    return WantedDocument(
        document.kind, document.name, envelope, properties, document.is_fragment, unsent
    )


def _sendable(values: Body) -> Body:
    return {key: value for key, value in values.items() if key not in DROPPED_PROPERTIES}


def _agent_with(event: str, hooks: Any) -> Body:
    return {"type": "ExtendedAgent", "properties": {"hooks": {event: hooks}}}
