"""What the live agent did with an answer or a tool call, as far as its thread shows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, assert_never

from hookwright.agent_api.messages import ThreadMessage, ToolRecord
from hookwright.spec.events import Moment

LiveStatus = Literal["answered", "blocked", "ran", "failed", "waiting", "not_run", "unknown"]


@dataclass(frozen=True)
class LiveHook:
    """One `hookExecution` record."""

    name: str  # empty where the record gives none
    decision: str
    reason: str

    @classmethod
    def of(cls, message: ThreadMessage) -> "LiveHook":
        reason = " ".join(message.hook_texts) or message.text
        return cls(message.hook_name, message.decision, reason)


@dataclass(frozen=True)
class LiveOutcome:
    status: LiveStatus
    text: str
    hooks: list[LiveHook]


def live_outcome(message: ThreadMessage, records: Sequence[ThreadMessage]) -> LiveOutcome:
    hooks = [LiveHook.of(record) for record in records]
    is_blocked = any(record.blocks for record in records)
    if message.tool:
        status, text = _blocked_call(message.tool) if is_blocked else _call(message.tool)
    elif not message.is_reply:
        status, text = "blocked", "A live hook blocked something that the thread does not show."
    elif is_blocked:
        status, text = "blocked", "A live hook blocked this answer, so it may not have gone out."
    else:
        status, text = "answered", "The agent gave this answer."
    return LiveOutcome(status, text, hooks)


def records_by_subject(turn: Sequence[ThreadMessage]) -> dict[int, list[ThreadMessage]]:
    """The turn's hook records, by the index of the answer or call that each is about.

    A record does not name what it judged, so that is told from its event and its neighbours.
    One with no such neighbour is listed under its own index.
    """
    by_subject: dict[int, list[ThreadMessage]] = defaultdict(list)
    waiting: list[int] = []
    before: int | None = None
    for index, message in enumerate([*turn, None]):
        if message and message.hook is not None:
            if not message.tool:
                waiting.append(index)
                continue
            by_subject[index].append(message)
        after = index if message else None
        for each in waiting:
            subject = _subject(turn, turn[each], before, after)
            by_subject[each if subject is None else subject].append(turn[each])
        waiting, before = [], after
    return by_subject


def _subject(
    turn: Sequence[ThreadMessage], record: ThreadMessage, before: int | None, after: int | None
) -> int | None:
    answer = before if before is not None and turn[before].is_reply else None
    earlier_call = before if before is not None and turn[before].tool else None
    next_tool = None if after is None else turn[after].tool
    later_call = after if next_tool else None
    if record.hook_event is None:
        if record.blocks and next_tool and not _has_run(next_tool):
            return later_call
        # A call that has run was not blocked beforehand.
        candidates = (answer, earlier_call, None if record.blocks else later_call)
        return next((each for each in candidates if each is not None), None)
    match record.hook_event.moment:
        case Moment.ANSWER:
            return answer
        case Moment.AFTER_TOOL:
            return earlier_call
        case Moment.BEFORE_TOOL:
            sides = (later_call, earlier_call)
            calls = [each for each in sides if each is not None]
            return next((each for each in calls if _fits(record, turn[each])), None)
        case Moment.THREAD_START:
            return None
        case _:
            assert_never(record.hook_event.moment)


def _fits(record: ThreadMessage, call: ThreadMessage) -> bool:
    """A hook that blocked before a tool cannot be about a call that ran."""
    return not (record.blocks and call.tool and _has_run(call.tool))


def _has_run(tool: ToolRecord) -> bool:
    return tool.finished and not tool.failed


def _blocked_call(tool: ToolRecord) -> tuple[LiveStatus, str]:
    if _has_run(tool):
        return "blocked", "The tool ran, and a live hook then blocked its result."
    return "blocked", "A live hook blocked this call."


def _call(tool: ToolRecord) -> tuple[LiveStatus, str]:
    if tool.failed:
        return "failed", "The tool ran and failed."
    if tool.finished:
        return "ran", "The tool ran."
    if tool.is_waiting:
        return "waiting", "The call was waiting for a person."
    if tool.was_refused:
        return "not_run", f"The call did not run: it is recorded as {tool.status}."
    return "unknown", f"The call is recorded as {tool.status[:40]}, so it may have run."
