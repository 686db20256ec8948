"""The moments at which a hook can run. Everything that differs by event is described here."""

from dataclasses import dataclass
from enum import Enum, auto

COMMON_CONTEXT_FIELDS = (
    "hook_event_name",
    "agent_name",
    "current_turn",
    "max_turns",
    "execution_summary",
)


class Moment(Enum):
    """Where in a conversation an event fires, which also settles what a rejection does."""

    THREAD_START = auto()  # nothing can be rejected
    BEFORE_TOOL = auto()  # a rejection denies the call, and the hook may ask a person instead
    AFTER_TOOL = auto()  # a rejection withholds the result of a call that has already run
    ANSWER = auto()  # a rejection sends the agent back for another draft


@dataclass(frozen=True)
class HookEvent:
    name: str  # as the service spells it
    moment: Moment
    summary: str  # for forms and docs
    own_context_fields: tuple[str, ...] = ()
    is_context_known: bool = True  # False where no source lists what the hook receives

    @property
    def context_fields(self) -> tuple[str, ...]:
        return (*COMMON_CONTEXT_FIELDS, *self.own_context_fields)

    @property
    def has_matcher(self) -> bool:
        return self.moment in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL)

    @property
    def can_reject(self) -> bool:
        return self.moment is not Moment.THREAD_START


STOP = HookEvent(
    name="Stop",
    moment=Moment.ANSWER,
    summary="Judges the agent's answer, and can send it back for another draft.",
    own_context_fields=("final_output", "stop_hook_active", "stop_rejection_count"),
)
POST_TOOL_USE = HookEvent(
    name="PostToolUse",
    moment=Moment.AFTER_TOOL,
    summary="Runs after a tool has succeeded, and can withhold its result or add context.",
    own_context_fields=("tool_name", "tool_input", "tool_result", "tool_succeeded"),
)
PRE_TOOL_USE = HookEvent(
    name="PreToolUse",
    moment=Moment.BEFORE_TOOL,
    summary="Runs before a tool, and can deny the call or hold it for a person.",
    own_context_fields=("tool_name", "tool_input"),
)
START = HookEvent(
    name="Start",
    moment=Moment.THREAD_START,
    summary="Runs as a thread begins, and can add context.",
    is_context_known=False,
)

EVENTS_BY_NAME = {event.name: event for event in (STOP, POST_TOOL_USE, PRE_TOOL_USE, START)}


def events_at(moment: Moment) -> list[HookEvent]:
    return [event for event in EVENTS_BY_NAME.values() if event.moment is moment]
