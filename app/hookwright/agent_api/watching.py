"""Follows a turn on a live thread. The service never says that a turn is over."""

import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from hookwright.agent_api import threads
from hookwright.agent_api.address import is_loopback
from hookwright.agent_api.agent import Agent
from hookwright.agent_api.errors import AgentNotFoundError
from hookwright.agent_api.messages import ThreadMessage, read_message

WatchEnding = Literal["quiet", "awaits_person", "unknown"]

ENDINGS: dict[WatchEnding, str] = {
    "quiet": "The thread has gone quiet.",
    "awaits_person": "The agent is waiting for a person. Approvals are given in the Azure portal.",
    "unknown": "The turn had not ended when we stopped watching. The agent may still be working.",
}


@dataclass(frozen=True)
class Polling:
    """In seconds. A draft looks complete while a Stop hook runs, by default for up to 30."""

    poll: float = 2
    quiet: float = 35
    longest: float = 15 * 60


def polling_for(agent: Agent) -> Polling:
    # The emulator marks no message complete until the whole turn is.
    return Polling(poll=0.15, quiet=0.5) if is_loopback(agent.url) else Polling()


def watch(
    agent: Agent,
    thread_id: str,
    earlier: Collection[str],
    polling: Polling,
    cancel: threading.Event,
) -> Iterator[ThreadMessage | WatchEnding]:
    """Each message not in `earlier`, again whenever it changes, and then how the wait ended."""
    known: dict[str, ThreadMessage] = {}
    started = changed = time.monotonic()
    while not cancel.wait(polling.poll):
        try:
            listed = map(read_message, threads.messages(agent, thread_id))
        except AgentNotFoundError:
            if known or time.monotonic() - started > agent.retry_policy.timeout:
                raise
            continue  # A new thread may take a moment to show.
        turn = [message for message in listed if message.id not in earlier]
        for message in turn:
            if known.get(message.id) != message:
                known[message.id], changed = message, time.monotonic()
                yield message
        if time.monotonic() - changed >= polling.quiet and (ending := _ending(turn)):
            yield ending
            return
        if time.monotonic() - started > polling.longest:
            yield "unknown"
            return


def _ending(turn: list[ThreadMessage]) -> WatchEnding | None:
    if not turn:
        return None
    if not turn[-1].is_complete:
        return "awaits_person" if turn[-1].awaits_person else None
    if any(message.awaits_person for message in turn):
        return "awaits_person"
    # Hook records may follow the answer. Reasoning, a tool or a user message precedes one.
    last = next((message for message in reversed(turn) if message.hook is None), None)
    if last is None or not last.is_complete:
        return None
    return "quiet" if last.is_reply or last.role == "system" else None
