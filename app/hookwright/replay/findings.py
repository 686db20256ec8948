"""What the draft hooks would have made of one recorded answer or tool call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from hookwright.agent_api.messages import ToolRecord
from hookwright.replay.items import Item, as_call
from hookwright.replay.masking import Masker
from hookwright.simulation.lineup import Lineup
from hookwright.simulation.loop import Conversation
from hookwright.simulation.runner import Runner
from hookwright.simulation.steps import (
    BLOCKING,
    DraftAnswer,
    HookRun,
    Step,
    ToolEnd,
    ToolRan,
    UserMessage,
    as_json,
)
from hookwright.spec.fields import TOOL_EVENTS

Status = Literal["rejected", "asked", "undecided", "erred", "passed", "unmatched"]
STATUSES: dict[Status, str] = {
    "rejected": "Rejected",
    "asked": "Held for a person",
    "undecided": "Undecided",
    "erred": "Let through by a faulty hook",
    "passed": "Passed",
    "unmatched": "No hook fired",
}
_EXCERPT = 160


@dataclass(frozen=True)
class ReplayFinding:
    """Hooks met the real text. Everything here has its secrets masked."""

    id: str
    subject: Literal["answer", "tool"]
    thread: str
    title: str
    excerpt: str
    status: Status
    doubt: str  # what the record lacks for a verdict
    unsure_hooks: list[str]  # those whose verdict hangs on what the record lacks
    notes: list[str]
    steps: list[Step]
    scene: dict[str, Any]  # in a test case's keys
    outcome: str | None  # in a test case's words, or None if undecided

    @property
    def runs(self) -> list[HookRun]:
        return _runs(self.steps)

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"steps": [as_json(step) for step in self.steps]}


def examine(item: Item, lineup: Lineup, runner: Runner) -> ReplayFinding:
    scene: dict[str, Any]
    unsure: set[str] = set()
    notes, doubt = [], ""
    if item.tool is None:
        draft = DraftAnswer(item.answer or "", "recorded")
        conversation = Conversation(lineup, runner, [*item.before, draft])
        checks = conversation.check("Stop", conversation.stop_context(draft.text))
        steps = [*([UserMessage(item.prompt)] if item.prompt else []), draft, *checks]
        scene, text = {"prompt": item.prompt, "answer": draft.text}, draft.text
        outcome = "rejected" if _status(steps) == "rejected" else "accepted"
        if item.was_blocked:
            notes.append("A hook of the live agent blocked this, so it may not have gone out.")
    else:
        steps, name, doubt, unsure = _through_tool_hooks(item, item.tool, lineup, runner)
        call = as_call(item.tool, name)
        scene = {"tool": {"name": name, "input": call.input, "result": call.result}}
        scene["tool"] |= {} if call.succeeded else {"succeeded": False}
        text = (
            f"{item.tool.name or item.tool.field} {call.input.get('command') or call.input or ''}"
        )
        outcome = next(step.outcome for step in steps if isinstance(step, ToolEnd))
        if not item.tool_names:
            steps = steps[:1]  # What hooks made of a stand-in name shows nothing.
        elif name != item.tool.name:
            notes.append(f"The record does not give the tool's full name. This trace uses {name}.")
        if doubt or not _has_result(item.tool):  # These two steps would show a made-up result.
            is_moot = doubt or outcome not in ("denied", "asked")
            steps = [s for s in steps if not (is_moot and isinstance(s, ToolRan | ToolEnd))]
    status = "undecided" if doubt else _status(steps)
    mask = Masker(item.prompt, scene)
    line = " ".join(mask(text).split())
    return ReplayFinding(
        id=item.id,
        subject="tool" if item.tool else "answer",
        thread=item.thread,
        title=mask(item.title),
        excerpt=line if len(line) <= _EXCERPT else f"{line[:_EXCERPT]}…",
        status=status,
        doubt=doubt,
        unsure_hooks=sorted(unsure),
        notes=notes,
        steps=mask(steps),
        scene=mask(scene),
        outcome=None if status == "undecided" else outcome,
    )


def _through_tool_hooks(
    item: Item, tool: ToolRecord, lineup: Lineup, runner: Runner
) -> tuple[list[Step], str, str, set[str]]:
    """Tries each tool that the record may stand for. A verdict stands only if all agree."""
    plays = {
        name: list(Conversation(lineup, runner, item.before).use_tool(as_call(tool, name)))
        for name in item.tool_names or (tool.name or tool.field,)
    }
    statuses = {name: _status(steps) for name, steps in plays.items()}
    name = min(plays, key=lambda each: list(STATUSES).index(statuses[each]))
    fired = {run.event for run in _runs(plays[name]) if run.verdict != "not_matched"}
    listening = [h for h in lineup.hooks if h.event in TOOL_EVENTS and h not in lineup.sitting_out]
    doubt = ""
    if not item.tool_names and listening:
        doubt = "The record does not say which tool ran, so nobody knows which hooks would match."
    elif fired and tool.input is None:
        doubt = "The record lacks the tool's input, so the hooks met an empty one."
    elif len({"passed" if s == "unmatched" else s for s in statuses.values()}) > 1:
        ways = ", ".join(f"as {n}: {STATUSES[status].lower()}" for n, status in statuses.items())
        doubt = f"The record does not say which tool ran, and that matters: {ways}."
    elif "PostToolUse" in fired and not _has_result(tool):
        doubt = "The record lacks the tool's result, so the PostToolUse hooks met an empty one."
    verdicts = [{(run.hook, run.verdict) for run in _runs(steps)} for steps in plays.values()]
    unsure = {hook for hook, _ in set.union(*verdicts) - set.intersection(*verdicts)}
    if not item.tool_names:
        unsure |= {hook.id for hook in listening}
    elif doubt:
        unsure |= {run.hook for run in _runs(plays[name]) if run.verdict != "not_matched"}
    return plays[name], name, doubt, unsure


def _has_result(tool: ToolRecord) -> bool:
    return tool.finished and tool.result is not None


def _runs(steps: Sequence[Step]) -> list[HookRun]:
    return [step for step in steps if isinstance(step, HookRun)]


def _status(steps: Sequence[Step]) -> Status:
    verdicts = {run.verdict for run in _runs(steps)} - {"not_matched"}
    if verdicts.intersection(BLOCKING):
        return "rejected"
    if "undecided" in verdicts:
        return "undecided"
    if "ask" in verdicts:
        return "asked"
    if verdicts & {"error_allowed", "reject_ignored"}:
        return "erred"
    return "passed" if verdicts else "unmatched"
