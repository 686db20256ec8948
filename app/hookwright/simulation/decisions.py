"""Whether a tool call may run: hooks first, then the access policy, then the run mode.

Source: https://learn.microsoft.com/azure/sre-agent/tool-access-policies. The first step that
decides ends it.
"""

from collections.abc import Sequence
from dataclasses import replace

from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.steps import Decision, HookRun, RunMode, ToolCall
from hookwright.simulation.verdicts import BLOCKING, round_result
from hookwright.spec.policy import ListName, PatternDoubt, ToolPattern, ToolPolicy

_DECISIVE = (*BLOCKING, "ask", "explicit_allow")
_POLICY_ORDER: tuple[ListName, ...] = ("deny", "allow", "ask")
_PATTERN_ASSUMPTIONS = {
    PatternDoubt.LETTER_CASE: Assumption.PATTERN_CASE,
    PatternDoubt.WHOLE_COMMAND: Assumption.PATTERN_WHOLE_COMMAND,
    PatternDoubt.COMPOUND_COMMAND: Assumption.PATTERN_COMPOUND_COMMAND,
    PatternDoubt.SPACING: Assumption.PATTERN_SPACING,
    PatternDoubt.OTHER_WILDCARDS: Assumption.PATTERN_OTHER_WILDCARDS,
    PatternDoubt.MALFORMED: Assumption.PATTERN_MALFORMED,
    PatternDoubt.ARGUMENT_ON_OTHER_TOOL: Assumption.PATTERN_ARGUMENT_ON_OTHER_TOOL,
    PatternDoubt.SQL_IN_ALIAS: Assumption.PATTERN_SQL_IN_ALIAS,
    PatternDoubt.CONNECTOR_NAME: Assumption.PATTERN_CONNECTOR_NAME,
}


def decide(
    call: ToolCall, runs: Sequence[HookRun], policy: ToolPolicy | None, mode: RunMode
) -> Decision:
    """`runs` are those of the hooks that met the call before the tool."""
    if by_hooks := _by_hooks(runs):
        return _with_overridden_deny(by_hooks, call, policy)
    if policy is None:
        return _by_default(call, mode)
    decision = _by_policy(call, policy, mode) or _by_default(call, mode)
    return _assuming(decision, *_pattern_doubts(call, policy, decision))


def _by_hooks(runs: Sequence[HookRun]) -> Decision | None:
    def names(*verdicts: str) -> str:
        return ", ".join(f"`{run.hook}`" for run in runs if run.verdict in verdicts)

    match round_result(run.verdict for run in runs):
        case "blocked":
            decision = Decision("deny", "hook", f"{names(*BLOCKING)} denied the call.")
        case "undecided":
            text = f"{names('undecided')} gave no verdict, and hooks come before the policy."
            decision = Decision("undecided", "hook", text)
        case "asked":
            text = f"{names('ask')} asks a person, in either run mode."
            decision = Decision("ask", "hook", text)
        case "allowed":
            text = f"{names('explicit_allow')} allowed it, past policies and approvals."
            decision = Decision("run", "hook", text, assumptions=(Assumption.OVERRIDING_ALLOW,))
        case _:
            return None
    hooks_disagree = len({run.verdict for run in runs if run.verdict in _DECISIVE}) > 1
    return _assuming(decision, Assumption.ALL_HOOKS_RUN) if hooks_disagree else decision


def _with_overridden_deny(
    decision: Decision, call: ToolCall, policy: ToolPolicy | None
) -> Decision:
    if policy is None or decision.action not in ("ask", "run"):
        return decision
    pattern = policy.first_match("deny", call.name, call.input)
    if pattern is None:
        return decision
    text = f"{decision.text} That overrides the policy, which denies `{pattern.text}`."
    decision = replace(decision, text=text, overridden_deny=pattern.text)
    return _assuming(decision, Assumption.ASK_SKIPS_DENY) if decision.action == "ask" else decision


def _by_policy(call: ToolCall, policy: ToolPolicy, mode: RunMode) -> Decision | None:
    if pattern := policy.first_match("deny", call.name, call.input):
        return Decision("deny", "deny", f"The policy denies `{pattern.text}`.", pattern.text)
    if pattern := policy.first_match("allow", call.name, call.input):
        text = f"The policy allows `{pattern.text}`, so no approval is needed."
        return Decision("run", "allow", text, pattern.text)
    if pattern := policy.first_match("ask", call.name, call.input):
        asking = Decision("ask", "ask", f"The policy asks about `{pattern.text}`", pattern.text)
        return _in_mode(asking, mode)
    return None


def _by_default(call: ToolCall, mode: RunMode) -> Decision:
    if call.needs_approval:
        return _in_mode(Decision("ask", "default", "The tool needs approval by default"), mode)
    assumed = (Assumption.NO_DEFAULT_APPROVAL,) if mode == "review" else ()
    text = "No hook or policy stands in the way, so the tool runs."
    return Decision("run", "default", text, assumptions=assumed)


def _in_mode(asking: Decision, mode: RunMode) -> Decision:
    if mode == "autonomous":
        text = f"{asking.text}, but autonomous mode approves it."
        return replace(asking, action="run", text=text)
    text = f"{asking.text}, and in review mode a person decides."
    return replace(asking, text=text, assumptions=(Assumption.UNSEEN_ALLOWS,))


def _pattern_doubts(call: ToolCall, policy: ToolPolicy, decision: Decision) -> list[Assumption]:
    """The open questions about patterns whose other answer could have changed the decision."""
    doubts = []
    for name in _POLICY_ORDER:
        if name == decision.step:
            doubts += ToolPattern.parse(decision.pattern or "").doubts(call.name, call.input)
            break
        for pattern in policy.patterns(name):
            doubts += pattern.doubts(call.name, call.input)
    return [_PATTERN_ASSUMPTIONS[doubt] for doubt in dict.fromkeys(doubts)]


def _assuming(decision: Decision, *assumptions: Assumption) -> Decision:
    return replace(decision, assumptions=(*decision.assumptions, *assumptions))
