"""What a suite holds, once it is read."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from hookwright.simulation.lineup import Lineup
from hookwright.simulation.steps import ToolCall
from hookwright.spec.document import Document, Hook
from hookwright.spec.tree import ReadError

Kind = Literal["answer", "tool", "turn", "context"]


@dataclass(frozen=True)
class Scene:
    """What happens in a case, whichever hooks meet it."""

    kind: Kind
    prompt: str | None = None
    replies: tuple[str, ...] = ()  # an answer is the one reply
    calls: tuple[ToolCall, ...] = ()
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class HookSelection:
    """Which of the hooks meet a case."""

    agent: str | None = None
    switches: tuple[tuple[str, bool], ...] = ()
    delegated: bool = False


@dataclass(frozen=True, eq=False)
class Case:
    suite: str
    line: int
    name: str
    scene: Scene
    setting: HookSelection
    lineup: Lineup
    expect: dict[str, Any]


@dataclass(frozen=True)
class SuitePlan:
    cases: list[Case]
    documents: dict[str, list[Document]]  # under test, by suite
    hooks: list[Hook]  # of the whole set, also those that no suite names
    unread: Sequence[ReadError] = ()  # broken hook files that were met in a folder
