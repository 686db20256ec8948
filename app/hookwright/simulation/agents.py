"""Who plays the agent."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from hookwright.simulation.steps import DraftAnswer, Message, ToolCall, Typing

CANNED_RESULT = "(simulated: no command really ran)"

Move = Typing | ToolCall | DraftAnswer
# Given the conversation so far, yields tool calls or one draft, after any typing.
Agent = Callable[[Sequence[Message]], Iterable[Move]]


class AgentUnavailableError(Exception):
    """The agent could not answer, so the turn is undecided."""


def scripted(replies: Sequence[str]) -> Agent:
    """Gives these drafts in order, and then repeats the last."""
    remaining = iter(replies)

    def act(_: Sequence[Message]) -> Iterator[Move]:
        yield DraftAnswer(next(remaining, replies[-1]), "scripted")

    return act


def needing_approval(agent: Agent) -> Agent:
    """The same agent, where every tool that it calls needs approval by default."""

    def act(messages: Sequence[Message]) -> Iterator[Move]:
        for move in agent(messages):
            yield replace(move, needs_approval=True) if isinstance(move, ToolCall) else move

    return act
