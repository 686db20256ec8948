"""Plays one scene through the turn loop, and gathers what a case can expect of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from hookwright.llm import Model
from hookwright.simulation.agents import scripted
from hookwright.simulation.lineup import Lineup
from hookwright.simulation.loop import Conversation
from hookwright.simulation.players import agent_for
from hookwright.simulation.runner import Runner
from hookwright.simulation.steps import (
    BLOCKING,
    DraftAnswer,
    HookRun,
    Message,
    Note,
    Step,
    ToolEnd,
    TurnEnd,
    Typing,
    UserMessage,
    Verdict,
)
from hookwright.suites.cases import Scene

DEFAULT_PROMPT = "Go ahead."
ERRORS: tuple[Verdict, ...] = ("error_allowed", "error_blocked")
_MOST_TELLING_FIRST: tuple[Verdict, ...] = (
    "undecided", "error_blocked", "error_allowed", "reject_ignored",
    "reject", "ask", "explicit_allow", "pass", "not_matched",
)  # fmt: skip


@dataclass(frozen=True)
class Play:
    steps: Sequence[Step]
    runs: list[HookRun]
    observed: dict[str, Any]  # under the names that `expect` uses

    @property
    def rounds(self) -> dict[str, list[Verdict]]:
        rounds = defaultdict(list)
        for run in self.runs:
            rounds[run.hook].append(run.verdict)
        return dict(rounds)

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """One for each hook: a hook that rejected and then passed counts as `reject`."""
        rank = _MOST_TELLING_FIRST.index
        return {hook: min(verdicts, key=rank) for hook, verdicts in self.rounds.items()}

    @property
    def doubt(self) -> str | None:
        """Why the play is undecided, if any part of it is."""
        for run in self.runs:
            if run.verdict == "undecided":
                return f"{run.hook}: {run.reason}"
        if self.observed.get("outcome") == "undecided":
            return next(step.text for step in reversed(self.steps) if isinstance(step, Note))
        return None


def play(scene: Scene, lineup: Lineup, runner: Runner, model: Model | None = None) -> Play:
    steps = [step for step in _steps(scene, lineup, runner, model) if not isinstance(step, Typing)]
    runs = [step for step in steps if isinstance(step, HookRun)]
    observed: dict[str, Any] = {"additional_context": None}
    for step in steps:
        if isinstance(step, ToolEnd):
            observed["tool"] = step.outcome
        elif isinstance(step, UserMessage) and step.origin == "context":
            observed["additional_context"] = step.text
        elif isinstance(step, TurnEnd):
            observed |= {k: v for k, v in vars(step).items() if k not in ("kind", "assumptions")}
    if scene.kind in ("answer", "context"):
        observed |= _one_round(scene.context.get("hook_event_name", "Stop"), runs)
    return Play(steps, runs, observed)


def _steps(scene: Scene, lineup: Lineup, runner: Runner, model: Model | None) -> Iterator[Step]:
    prompt = DEFAULT_PROMPT if scene.prompt is None else scene.prompt
    if scene.kind == "turn":
        agent = scripted(scene.replies) if scene.replies else agent_for(model, lineup)
        yield from Conversation(lineup, runner).turn(prompt, agent, scene.calls)
        return
    drafts = [DraftAnswer(reply, "scripted") for reply in scene.replies]
    history: list[Message] = [UserMessage(prompt), *drafts]
    conversation = Conversation(lineup, runner, history)
    if scene.kind == "answer":
        yield from history
        yield from conversation.check("Stop", conversation.stop_context(scene.replies[0]))
    elif scene.kind == "context":
        yield from conversation.check(scene.context["hook_event_name"], scene.context)
    for call in scene.calls:
        yield from conversation.use_tool(call)


def _one_round(event: str, runs: list[HookRun]) -> dict[str, Any]:
    offered = next((r.additional_context for r in reversed(runs) if r.additional_context), None)
    if event != "Stop":
        return {"additional_context": offered}
    verdicts = {run.verdict for run in runs}
    if verdicts.intersection(BLOCKING):
        return {"answer": "rejected", "additional_context": offered}
    return {"answer": "undecided" if "undecided" in verdicts else "accepted"}
