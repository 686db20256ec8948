"""The kinds of document that an agent stores. Everything that differs by kind is described here.

Code that must act differently for each kind uses `match` with `assert_never`, so that mypy names
every place that a new kind has to reach.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["ExtendedAgent", "GlobalHook", "ToolPolicy"]


@dataclass(frozen=True)
class DocumentKind:
    name: Kind
    label: str  # as it reads in a sentence
    route: str  # on the agent's data plane
    yaml_kind: str | None  # what YAML v2 writes after `kind:`, where it has this kind
    # With an envelope, each document has a name, tags, and a URL of its own below the route.
    # Without one, an agent has exactly one such document, at the route itself.
    has_envelope: bool
    holds_hooks: bool


CUSTOM_AGENT = DocumentKind(
    name="ExtendedAgent",
    label="custom agent",
    route="/api/v2/extendedAgent/agents",
    yaml_kind="ExtendedAgent",
    has_envelope=True,
    holds_hooks=True,
)
AGENT_LEVEL_HOOK = DocumentKind(
    name="GlobalHook",
    label="agent-level hook",
    route="/api/v2/extendedAgent/hooks",
    yaml_kind="HookV2",
    has_envelope=True,
    holds_hooks=True,
)
TOOL_POLICY = DocumentKind(
    name="ToolPolicy",
    label="tool access policy",
    route="/api/v2/agent/settings/global",
    yaml_kind=None,
    has_envelope=False,
    holds_hooks=False,
)

KINDS = {kind.name: kind for kind in (CUSTOM_AGENT, AGENT_LEVEL_HOOK, TOOL_POLICY)}
