"""The one turn loop. Source: https://learn.microsoft.com/azure/sre-agent/agent-hooks."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from hookwright.simulation import assumptions
from hookwright.simulation.agents import Agent, AgentUnavailableError
from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.exact_judge import exact_judge
from hookwright.simulation.lineup import Lineup
from hookwright.simulation.runner import Runner, step
from hookwright.simulation.steps import (
    BLOCKING,
    DraftAnswer,
    HookRun,
    Message,
    Note,
    Rejection,
    Step,
    ToolCall,
    ToolEnd,
    ToolOutcome,
    ToolRan,
    TurnEnd,
    TurnOutcome,
    UserMessage,
)

Result = TypeVar("Result")
Steps = Generator[Step, None, Result]

_OUTCOME_ASSUMPTIONS = {"gave_up": (Assumption.CAP,), "halted": (Assumption.NO_CAP,)}


@dataclass
class _Turn:
    rejections: int = 0
    prompt_rejections: int = 0
    tool_calls: int = 0
    reason_sizes: list[int] = field(default_factory=list)
    final_output: str | None = None
    tool: ToolOutcome | None = None
    additional_context: str | None = None


class Conversation:
    def __init__(self, lineup: Lineup, runner: Runner, history: Iterable[Message] = ()) -> None:
        self.lineup, self.runner, self.messages = lineup, runner, list(history)
        self._turn = _Turn()

    def turn(self, prompt: str, agent: Agent, calls: Sequence[ToolCall] = ()) -> Iterator[Step]:
        """Ends with a `TurnEnd`. `calls` are made before the agent's first move."""
        self._turn = turn = _Turn()
        yield self._record(UserMessage(prompt))
        if starts := self.lineup.on("Start"):
            yield Note(f"Not simulated: {', '.join(h.id for h in starts)}. {Assumption.START}")
        try:
            outcome = yield from self._play(calls)
            while outcome is None:
                outcome = yield from self._play(agent(self.messages))
        except AgentUnavailableError as error:
            yield Note(str(error))
            outcome = "undecided"
        assumed = _OUTCOME_ASSUMPTIONS.get(outcome, ()) if turn.rejections else ()
        yield TurnEnd(
            outcome, turn.rejections, turn.final_output, turn.tool, turn.additional_context, assumed
        )

    def use_tool(self, call: ToolCall) -> Steps[ToolOutcome]:
        """One call, through the hooks before and after it."""
        yield call
        outcome, runs = yield from self._around_tool(call)
        objections = (*BLOCKING, "ask") if outcome == "asked" else BLOCKING
        reasons = _joined(run for run in runs if run.verdict in objections)
        ran_through = outcome in ("delivered", "failed")
        yield self._record(
            ToolEnd(
                call,
                outcome,
                seen_by_agent=call.result if ran_through else reasons or f"The call was {outcome}.",
                compared_outcome=self._compared_outcome(call),
                assumptions=(Assumption.FAILED_TOOL,) if outcome == "failed" else (),
            )
        )
        self._turn.tool = outcome
        if outcome != "undecided":
            yield from self._inject_context(runs)
        return outcome

    def check(self, event: str, context: dict[str, Any]) -> Steps[list[HookRun]]:
        """One round: every hook of the event on this very context."""
        runs = []
        transcript = self._transcript() if (hooks := self.lineup.on(event)) else ""
        for hook in hooks:
            if ruling := self.lineup.sitting_out.get(hook):
                runs.append(step(hook, ruling, "the simulator"))
            else:
                runs.append(self.runner.run(hook, context, transcript))
            yield runs[-1]
        return runs

    def context(self, event: str, **fields: Any) -> dict[str, Any]:
        moves = sum(not isinstance(message, UserMessage) for message in self.messages)
        return {
            "hook_event_name": event,
            "agent_name": self.lineup.agent_name,
            "current_turn": max(moves + (event != "Stop"), 1),
            "max_turns": assumptions.MAX_TURNS,
            "execution_summary": None,  # The runner knows the path.
            **fields,
        }

    def stop_context(self, answer: str) -> dict[str, Any]:
        count = self._turn.rejections
        return self.context(
            "Stop", final_output=answer, stop_hook_active=count > 0, stop_rejection_count=count
        )

    def _play(self, moves: Iterable[Step]) -> Steps[TurnOutcome | None]:
        for move in moves:
            if isinstance(move, DraftAnswer):
                return (yield from self._judge(move))
            if not isinstance(move, ToolCall):
                yield move
                continue
            self._turn.tool_calls += 1
            if self._turn.tool_calls > assumptions.TOOL_CALL_LIMIT:
                yield Note(f"The simulator allows {assumptions.TOOL_CALL_LIMIT} tool calls a turn.")
                return "halted"
            if (yield from self.use_tool(move)) == "undecided":
                return "undecided"
        return None

    def _judge(self, draft: DraftAnswer) -> Steps[TurnOutcome | None]:
        turn = self._turn
        turn.final_output = draft.text
        yield self._record(draft)
        runs = yield from self.check("Stop", self.stop_context(draft.text))
        is_unsure = any(run.verdict == "undecided" for run in runs)
        if not (rejecting := [run for run in runs if run.verdict in BLOCKING]):
            return "undecided" if is_unsure else "passed"

        by_prompt = any(run.type == "prompt" for run in rejecting)
        turn.rejections += 1
        turn.prompt_rejections += by_prompt
        cap, reason = self.lineup.rejection_cap if by_prompt else None, _joined(rejecting)
        assumed = (Assumption.ALL_HOOKS_RUN,) if rejecting[0] is not runs[-1] else ()
        yield Rejection(turn.rejections, turn.prompt_rejections, cap, reason, assumed)
        yield from self._watch_growth(reason)
        if cap is not None and turn.prompt_rejections >= cap:
            return "gave_up"
        if turn.rejections >= assumptions.REJECTION_LIMIT:
            # The undecided hook might have rejected too, and reached its cap.
            return "undecided" if is_unsure else "halted"
        yield self._record(UserMessage(reason, "rejection"))
        yield from self._inject_context(runs)
        return None

    def _watch_growth(self, reason: str) -> Iterator[Step]:
        sizes = self._turn.reason_sizes
        sizes.append(len(reason))
        if len(sizes) == 3 and sizes[0] * 1.5 < sizes[1] < sizes[2] / 1.5:
            yield Note(
                "The reason grows with each round ({:,}, {:,}, then {:,} characters). ".format(
                    *sizes
                )
                + "On a live agent that has ended in a parse error."
            )

    def _around_tool(self, call: ToolCall) -> Steps[tuple[ToolOutcome, list[HookRun]]]:
        fields: dict[str, Any] = {"tool_name": call.name, "tool_input": call.input}
        before = yield from self.check("PreToolUse", self.context("PreToolUse", **fields))
        if outcome := _tool_outcome(before, blocked="denied"):
            return outcome, before
        yield ToolRan(call.name, call.result, call.succeeded)
        if not call.succeeded:
            return "failed", before
        fields |= {"tool_result": call.result, "tool_succeeded": True}
        after = yield from self.check("PostToolUse", self.context("PostToolUse", **fields))
        return _tool_outcome(after, blocked="withheld") or "delivered", before + after

    def _compared_outcome(self, call: ToolCall) -> ToolOutcome | None:
        if not call.compare_with:
            return None
        # Nobody is asked twice for the sake of a comparison.
        aside = Conversation(
            self.lineup, replace(self.runner, judges=(exact_judge,)), self.messages
        )
        steps = aside.use_tool(replace(call, name=call.compare_with, compare_with=None))
        return next(each.outcome for each in steps if isinstance(each, ToolEnd))

    def _inject_context(self, runs: list[HookRun]) -> Iterator[Step]:
        if not (offers := [run for run in runs if run.additional_context]):
            return
        if lost := ", ".join(run.hook for run in offers[:-1]):
            yield Note(f"Only the last additionalContext is used. Discarded: that of {lost}.")
        self._turn.additional_context = text = offers[-1].additional_context or ""
        yield self._record(UserMessage(text, "context"))

    def _record(self, message: Message) -> Message:
        self.messages.append(message)
        return message

    def _transcript(self) -> str:
        """In the shape seen on a live agent, which holds text items only."""
        items = [
            {
                "type": "text",
                "role": "assistant" if isinstance(m, DraftAnswer) else "user",
                "text": m.text,
            }
            for m in self.messages
            if not isinstance(m, ToolEnd)
        ]
        return json.dumps({"items": items}, ensure_ascii=False)


def _tool_outcome(runs: list[HookRun], blocked: ToolOutcome) -> ToolOutcome | None:
    verdicts = {run.verdict for run in runs}
    if verdicts.intersection(BLOCKING):
        return blocked
    return "undecided" if "undecided" in verdicts else "asked" if "ask" in verdicts else None


def _joined(runs: Iterable[HookRun]) -> str:
    return "\n\n".join(run.reason for run in runs if run.reason)
