"""Picks out of a thread what hooks would have met: its final answers and its tool calls."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hookwright.agent_api.messages import TOOL_FIELDS, ThreadMessage, ToolRecord, read_message
from hookwright.replay.history import History, Thread
from hookwright.simulation.steps import DraftAnswer, Message, ToolCall, ToolEnd, UserMessage

_AUTHOR = "recorded"


@dataclass(frozen=True)
class Item:
    id: str  # the same in every replay
    thread: str
    title: str
    prompt: str
    answer: str | None
    tool: ToolRecord | None
    tool_names: tuple[str, ...]  # every tool that the record may stand for
    was_blocked: bool  # by a hook of the live agent
    conversation: Sequence[Message] = field(repr=False)
    position: int

    @property
    def before(self) -> Sequence[Message]:
        return self.conversation[: self.position]


def items_in(history: History) -> list[Item]:
    return [item for thread in history["threads"] for item in _items(thread, history["tools"])]


def unanswered_turns(history: History) -> int:
    return sum(_final_answer(turn) is None for each in history["threads"] for turn in _turns(each))


def as_call(tool: ToolRecord, name: str) -> ToolCall:
    return ToolCall(name, tool.input or {}, tool.result or "", not tool.failed)


def _items(thread: Thread, catalogue: Sequence[str]) -> Iterator[Item]:
    conversation: list[Message] = []
    for turn in _turns(thread):
        prompt = turn[0].text if turn[0].role == "user" else ""
        final = _final_answer(turn)
        for index, message in enumerate(turn):
            if message.tool or index == final:
                digest = hashlib.sha256(ascii((thread["id"], message.id)).encode()).hexdigest()
                yield Item(
                    id=digest[:10],
                    thread=thread["id"],
                    title=thread["title"],
                    prompt=prompt,
                    answer=None if message.tool else message.text,
                    tool=message.tool,
                    tool_names=_names(message.tool, catalogue) if message.tool else (),
                    was_blocked=index == final and any(each.blocks for each in turn[index:]),
                    conversation=conversation,
                    position=len(conversation),
                )
            if message.tool:
                conversation.append(ToolEnd(as_call(message.tool, ""), "delivered", ""))
            elif message.is_reply:
                conversation.append(DraftAnswer(message.text, _AUTHOR))
            elif message.role == "user":
                conversation.append(UserMessage(message.text))


def _turns(thread: Thread) -> list[list[ThreadMessage]]:
    """A hook's reason enters a thread as a user message, but starts no turn."""
    turns: list[list[ThreadMessage]] = []
    from_hooks: list[str] = []
    for message in map(read_message, thread["messages"]):
        is_person = message.role == "user" and not any(t in message.text for t in from_hooks)
        if is_person or not turns:
            turns.append([])
        turns[-1].append(message)
        from_hooks = [] if message.is_reply else [*from_hooks[-50:], *message.hook_texts]
    return turns


def _final_answer(turn: list[ThreadMessage]) -> int | None:
    """Earlier words are notes on progress or rejected drafts, and an unfinished turn has none."""
    for index, message in reversed(list(enumerate(turn))):
        if message.is_reply:
            return index if message.is_complete else None
        if message.tool or message.is_reasoning or message.role == "user":
            break
    return None


def _names(tool: ToolRecord, catalogue: Sequence[str]) -> tuple[str, ...]:
    if tool.name is None:
        return TOOL_FIELDS.get(tool.field, ())
    if tool.field != "mcpToolExecution":
        return (tool.name,)
    # A matcher meets CONNECTOR_TOOL, and the record may hold only the last part.
    return tuple(name for name in catalogue if f"_{name}".endswith(f"_{tool.name}"))
