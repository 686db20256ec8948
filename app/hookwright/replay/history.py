"""Fetches a target's latest threads, as plain JSON that another process can replay."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any, NotRequired, TypedDict

from hookwright.agent_api import threads
from hookwright.agent_api.agent import Agent
from hookwright.agent_api.client import at_once
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.agent_api.messages import text_of
from hookwright.sandbox import Cancelled

MOST_THREADS = 1000


class Thread(TypedDict):
    id: str
    title: str
    mode: NotRequired[str]  # the run mode, as the service spells it
    messages: list[Body]
    error: str  # why its messages could not be read


class History(TypedDict):
    threads: list[Thread]
    tools: list[str]


@dataclass(frozen=True)
class _CancellableAgent(Agent):
    cancel: threading.Event

    def exchange(self, *arguments: Any, **options: Any) -> Any:
        if self.cancel.is_set():
            raise Cancelled
        return super().exchange(*arguments, **options)


def fetch(
    agent: Agent,
    last: int,
    cancel: threading.Event | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> History:
    """`on_progress` is told how many threads have been read, and of how many."""
    if cancel:
        agent = _CancellableAgent(**vars(agent), cancel=cancel)
    latest = threads.latest(agent, last)
    finished = count(1)
    reporting = threading.Lock()

    def read(listed: Body) -> Thread:
        thread_id, title = text_of(str(listed.get("id") or "")), text_of(listed.get("title"))
        mode = text_of(listed.get("agentMode"))
        thread = Thread(id=thread_id, title=title, mode=mode, messages=[], error="")
        try:
            thread["messages"] = threads.messages(agent, thread_id)
        except AgentError as error:
            thread["error"] = str(error)
        if on_progress:
            with reporting:
                on_progress(next(finished), len(latest))
        return thread

    history = History(threads=at_once(read, latest), tools=[])
    with suppress(AgentError):  # Without the catalogue, calls of MCP tools are undecided.
        history["tools"] = agent.tool_names()
    return history
