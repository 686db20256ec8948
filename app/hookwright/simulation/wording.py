"""Verdicts and outcomes in plain words, the same on every screen."""

from hookwright.simulation.steps import ToolOutcome, TurnOutcome, Verdict
from hookwright.spec.tools import UNCONFIRMED_SHELL_TOOLS

VERDICTS: dict[Verdict, str] = {
    "pass": "No objection",
    "reject": "Rejected",
    "ask": "Asks a person",
    "explicit_allow": "Explicit allow",
    "reject_ignored": "Rejection ignored",
    "error_allowed": "Error, allowed",
    "error_blocked": "Error, blocked",
    "not_matched": "Did not fire",
    "undecided": "Undecided",
}

TOOL_OUTCOMES: dict[ToolOutcome, str] = {
    "delivered": "Result delivered to the agent",
    "withheld": "Result withheld. The tool had already run",
    "denied": "Denied. The tool never ran",
    "asked": "Held until a person approves. The tool has not run",
    "failed": "The tool failed, so no PostToolUse hook fired",
    "undecided": "Undecided: a hook gave no verdict here",
}

TURN_OUTCOMES: dict[TurnOutcome, str] = {
    "passed": "Passed. The answer went out",
    "gave_up": "Gave up. The last draft went out although it was still rejected",
    "halted": "Halted at the simulator's own limit. A real agent would keep going",
    "undecided": "Undecided. Nobody could give a verdict, so this is not a pass",
}


def rejection(number: int, counted: int, cap: int | None) -> str:
    if cap is None:
        return f"rejection {number}, by a script, which has no cap"
    return f"rejection {counted} of {cap}"


def unconfirmed_tool(name: str) -> str | None:
    if name not in UNCONFIRMED_SHELL_TOOLS:
        return None
    return f"{name} is in Microsoft's samples, but is not a confirmed runtime tool."
