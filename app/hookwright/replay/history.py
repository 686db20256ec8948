"""Fetches a target's latest threads, as plain JSON that another process can replay."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypedDict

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
    messages: list[Body]
    error: str  # why its messages could not be read


class History(TypedDict):
    threads: list[Thread]
    tools: list[str]


@dataclass(frozen=True)
class _Stoppable(Agent):
    cancel: threading.Event

    def request(self, *arguments: Any, **options: Any) -> Any:
        if self.cancel.is_set():
            raise Cancelled
        return super().request(*arguments, **options)


def fetch(agent: Agent, last: int, cancel: threading.Event | None = None) -> History:
    agent = _Stoppable(**vars(agent), cancel=cancel) if cancel else agent

    def read(listed: Body) -> Thread:
        thread_id, title = text_of(str(listed.get("id") or "")), text_of(listed.get("title"))
        thread = Thread(id=thread_id, title=title, messages=[], error="")
        try:
            thread["messages"] = threads.messages(agent, thread_id)
        except AgentError as error:
            thread["error"] = str(error)
        return thread

    history = History(threads=at_once(read, threads.latest(agent, last)), tools=[])
    with suppress(AgentError):  # Without the catalogue, calls of MCP tools are undecided.
        history["tools"] = agent.tool_names()
    return history
