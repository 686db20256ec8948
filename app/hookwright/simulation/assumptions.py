"""What the simulator assumes where Microsoft's docs are silent. A step names those it used."""

from enum import StrEnum

REJECTION_LIMIT = 25
TOOL_CALL_LIMIT = 25
MAX_TURNS = 250  # as seen on a live agent


class Assumption(StrEnum):
    CAP = (
        "The turn ends at the Nth rejection by a prompt hook, and that draft stands. N is the "
        "largest maxRejections among the prompt Stop hooks, an unset one counting as 3."
    )
    NO_CAP = (
        "Nothing in the service ends a loop of command-hook rejections. "
        f"The simulator stops at its own limit of {REJECTION_LIMIT}."
    )
    ALL_HOOKS_RUN = (
        "Every matching hook runs, agent level first, even after one rejects. A round counts "
        "once and its reasons are joined. Before a tool, deny beats ask."
    )
    BAD_OUTPUT = (
        "Output that is not one JSON object, or that holds an unknown decision, is a hook error, "
        "so failMode applies."
    )
    DECISION_ASK = "On PreToolUse a top-level `decision: ask` is no objection."
    CRASH = "A time-out or a crash is a hook error, so failMode applies."
    BLANK_REASON = (
        "Exit 2 with nothing on stderr, or a blank reason, is a rejection without a reason: "
        "approval on Stop, and still a block on a tool."
    )
    WRAPPED_JSON = "A judge's JSON inside a code fence or prose is read."
    FAILED_TOOL = "PostToolUse does not fire after a failed tool call."
    STOP_FIELDS = (
        "stop_hook_active and stop_rejection_count are false and 0 for the first draft, then true "
        "and the number of rejections so far."
    )
    NO_SHEBANG = "A script with no shebang, and an inline command, are run by bash."
    SANDBOX = (
        "Each run has a fresh sandbox with no network, and a JSON transcript that grows with "
        "each round."
    )
    REGEX = "Matchers use .NET syntax, approximated here by Python's `regex` package."
    ON_DEMAND = "An on-demand hook is inactive until the chat or the case switches it on."
    PROMPT_BEFORE_TOOL = (
        "A prompt hook on PreToolUse is simulated, but has never been seen to block on a live "
        "agent."
    )
    PRE_TOOL_ON_CUSTOM_AGENT = (
        "PreToolUse on a custom agent is simulated, but has only been seen at agent level."
    )
    DELEGATION = "A custom agent reached by delegation has no final answer for its Stop hooks."
    START = "Start hooks are kept, checked and deployed, but their input and output are unknown."
