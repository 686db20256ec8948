"""The longest that hooks can hold up an agent, if each runs to its time-out."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from hookwright.simulation.lineup import Lineup
from hookwright.spec.document import Hook
from hookwright.spec.fields import TOOL_EVENTS
from hookwright.spec.matcher import MatcherError, matched_tools


def worst_delay(lineup: Lineup, rejections: Mapping[Hook, int | None]) -> dict[str, Any]:
    """`rejections` holds the most that each Stop script gave in a turn, or None for no end."""
    hooks = [hook for hook in lineup.hooks if hook not in lineup.sitting_out]
    stops = [hook for hook in hooks if hook.event == "Stop"]
    by_scripts = [rejections.get(hook, 0) for hook in stops if hook.is_command]
    a_round, a_call = sum(hook.get("timeout") for hook in stops), _a_call(hooks)
    rounds = None
    if None not in by_scripts:
        rounds = (lineup.rejection_cap or 1) + max(filter(None, by_scripts), default=0)
    if rounds is None:
        answer = f"{a_round} s a round with no end to the rounds"
    else:
        answer = f"{rounds * a_round} s an answer ({rounds} x {a_round} s, plus the rewrites)"
    parts = [
        part
        for part, seconds in ((answer, a_round), (f"{a_call} s a tool call", a_call))
        if seconds
    ]
    return {
        "agent": lineup.agent_name,
        "rounds": rounds,
        "answer_seconds": None if rounds is None else rounds * a_round,
        "tool_call_seconds": a_call,
        "text": " and ".join(parts) or "none",
    }


def _a_call(hooks: list[Hook]) -> int:
    by_tool: dict[str, int] = {}
    for hook in (hook for hook in hooks if hook.event in TOOL_EVENTS and hook.matcher):
        with suppress(MatcherError):
            for tool in matched_tools(hook.matcher) or [hook.matcher]:
                by_tool[tool] = by_tool.get(tool, 0) + hook.get("timeout")
    return max(by_tool.values(), default=0)
