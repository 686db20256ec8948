"""Who plays the agent."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from hookwright.simulation.steps import DraftAnswer, Message, ToolCall, Typing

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
