"""A document in wire spelling, with the way back to the text that it came from.

A `KeyPath` here leads through the PUT body: ("properties", "hooks", "Stop", 0, "matcher").
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from hookwright.spec.events import EVENTS_BY_NAME, HookEvent
from hookwright.spec.fields import HOOK_FIELDS
from hookwright.spec.kinds import Kind
from hookwright.spec.tree import KeyPath, Node, Position, position


@dataclass(frozen=True)
class Conversion:
    """Something that the author wrote one way and the service wants another."""

    path: KeyPath
    part: Literal["key", "value", "place", "side file"]
    written: str
    wire: str

    def __str__(self) -> str:
        return f"{self.written} → {self.wire}"


@dataclass(eq=False)
class Source:
    path: str
    text: str
    roots: list[Node]  # of every YAML document in the text
    number: int  # which of them this is
    region: tuple[int, int]  # this YAML document's share of the text, comments included
    is_excerpt: bool = False  # the text is a curl command's body, not the whole file
    moves: dict[KeyPath, KeyPath] = field(default_factory=dict)

    @cached_property
    def root(self) -> Node:
        return self.roots[self.number]

    def written_path(self, path: KeyPath) -> KeyPath:
        """Where the author's dialect keeps, or would keep, this part of the body."""
        known = next(n for n in range(len(path), -1, -1) if path[:n] in self.moves)
        return self.moves[path[:known]] + path[known:]

    def node(self, path: KeyPath) -> Node | None:
        written = self.written_path(path)
        trail = self.root.trail(written)
        return trail[-1] if len(trail) > len(written) else None

    def offset(self, path: KeyPath) -> int:
        """The key or list item at this path, or else the nearest one above it."""
        written = self.written_path(path)
        trail = self.root.trail(written)
        key = trail[-2].key(written[len(trail) - 2]) if len(trail) > 1 else None
        return (key or trail[-1]).start

    def locate(self, path: KeyPath) -> Position:
        return position(self.text, self.offset(path))

    def locate_within(self, path: KeyPath, line: int, column: int = 1) -> Position:
        """A place inside a script or prompt. Only a literal block keeps its lines."""
        node = self.node(path)
        if node is None or node.style != "|":
            return self.locate(path)
        header = position(self.text, node.start).line
        written = self.text[node.start : node.end].split("\n")
        line = max(1, min(line, len(written) - 1))
        indent = len(written[line]) - len(node.value.split("\n")[line - 1]) if written[1:] else 0
        return Position(header + line, max(indent, 0) + column)


@dataclass(eq=False)
class Document:
    kind: Kind
    name: str
    properties: dict[str, Any]
    envelope: dict[str, Any]  # tags, owner, and whatever else stood beside the name
    source: Source
    dialect: str
    named: bool = True  # False where the name is only the file's stem
    conversions: list[Conversion] = field(default_factory=list)
    side_files: dict[KeyPath, str] = field(default_factory=dict)
    missing_side_files: dict[KeyPath, str] = field(default_factory=dict)

    @property
    def is_fragment(self) -> bool:
        return self.dialect == "fragment"

    @cached_property
    def hooks(self) -> list["Hook"]:
        """Every hook that has the shape of one, whatever its values."""
        if self.kind == "GlobalHook":
            event, fields = self.properties.get("eventType"), self.properties.get("hook")
            found: list[tuple[Any, KeyPath, Any]] = [(event, ("properties", "hook"), fields)]
        else:
            events = self.properties.get("hooks")
            found = [
                (event, ("properties", "hooks", event, index), fields)
                for event, hooks in (events.items() if isinstance(events, dict) else ())
                for index, fields in enumerate(hooks if isinstance(hooks, list) else ())
            ]
        return [
            Hook(self, str(event or ""), path, fields)
            for event, path, fields in found
            if isinstance(fields, dict)
        ]

    def body(self) -> dict[str, Any]:
        """The PUT body. The service refuses a custom agent without `handoffs`."""
        properties = dict(self.properties)
        if self.kind == "ExtendedAgent":
            properties.setdefault("handoffs", [])
        head = {"name": self.name, "type": self.kind, "tags": []}
        return head | self.envelope | {"properties": properties}


@dataclass(frozen=True, eq=False)
class Hook:
    document: Document
    event: str
    path: KeyPath
    fields: dict[str, Any]

    @cached_property
    def id(self) -> str:
        """An agent-level hook's name, or `agent/Event/1` for a custom agent's first."""
        if self.is_agent_level:
            return self.document.name
        return f"{self.document.name}/{self.event}/{int(self.path[-1]) + 1}"

    @property
    def known_event(self) -> HookEvent | None:
        """None where the author has named an event that the service does not have."""
        return EVENTS_BY_NAME.get(self.event)

    @property
    def has_matcher(self) -> bool:
        return self.known_event is not None and self.known_event.has_matcher

    @property
    def is_agent_level(self) -> bool:
        return self.document.kind == "GlobalHook"

    @property
    def is_on_demand(self) -> bool:
        return self.is_agent_level and self.document.properties.get("activationMode") == "onDemand"

    @property
    def is_command(self) -> bool:
        return self.fields.get("type") == "command"

    @property
    def text_field(self) -> str:
        """The field that holds what the hook does: prompt, script or command."""
        if not self.is_command:
            return "prompt"
        inline = "command" in self.fields and not self.fields.get("script")
        return "command" if inline else "script"

    @property
    def text(self) -> str:
        return self.get(self.text_field) or ""

    @property
    def matcher(self) -> str:
        return self.get("matcher") or ""

    @cached_property
    def language(self) -> Literal["python", "bash"]:
        first_line = self.text.partition("\n")[0]
        return "python" if first_line.startswith("#!") and "python" in first_line else "bash"

    def get(self, name: str) -> Any:
        """A field's value, or its default where it is unset or of the wrong type."""
        value, spec = self.fields.get(name), HOOK_FIELDS[name]
        return value if type(value) is spec.type else spec.default
