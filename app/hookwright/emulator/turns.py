"""Plays a thread's turns through the real loop, and records them as the service would."""

import json
import uuid
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

from hookwright.agent_api.agent import without_nulls
from hookwright.agent_api.connection import Body
from hookwright.agent_api.messages import TOOL_FIELDS
from hookwright.emulator.state import EmulatedAgent
from hookwright.errors import HookwrightError
from hookwright.sandbox import Cancelled, Sandbox
from hookwright.simulation import steps, wording
from hookwright.simulation.agents import scripted
from hookwright.simulation.lineup import MAIN_AGENT, Lineup, line_up
from hookwright.simulation.loop import Conversation
from hookwright.simulation.runner import Runner
from hookwright.simulation.stand_in import StandIn
from hookwright.simulation.verdicts import BLOCKING
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.values import escape

MOST_THREADS = 2000
_DECISIONS = dict.fromkeys(BLOCKING, "Blocked") | {"ask": "Ask", "undecided": "Undecided"}
_NEVER_RAN = {"denied": "Denied", "asked": "Pending", "undecided": "Undecided"}


def new_thread(agent: EmulatedAgent, title: str, custom_agent: str | None = None) -> Body:
    thread: Body = {
        "id": str(uuid.uuid4()),
        "title": " ".join(title.split())[:80],
        "createdTimestamp": _now(),
        "agent": custom_agent,
        "messages": [],
        "history": [],
    }
    with agent.lock:
        agent.threads[thread["id"]] = thread
        if len(agent.threads) > MOST_THREADS:
            del agent.threads[next(iter(agent.threads))]
    return thread


def hear(agent: EmulatedAgent, thread: Body, text: str, **author: str) -> Body:
    return _add(agent, thread, _message("User", text, **author))


def answer(
    agent: EmulatedAgent,
    thread: Body,
    sandbox: Sandbox,
    replies: Sequence[str] = (),
    calls: Sequence[steps.ToolCall] = (),
) -> None:
    """Answers the last message. The judge is the exact one: an emulator never spends a model."""
    first = len(thread["messages"]) - 1
    try:
        lineup = _lineup(agent, thread["agent"])
        history = filter(None, map(steps.message_from_json, thread["history"]))
        conversation = Conversation(lineup, Runner(sandbox), history)
        player = scripted(replies) if replies else StandIn(lineup)
        for message in _records(conversation.turn(thread["messages"][-1]["text"], player, calls)):
            _add(agent, thread, message)
        thread["history"] = [*map(steps.as_json, conversation.messages)]
    except (HookwrightError, Cancelled) as error:
        _add(agent, thread, _message("System", f"The emulator stopped this turn. {error}"))
    finally:
        with agent.lock:
            thread["messages"][first:] = [
                message | {"isComplete": True} for message in thread["messages"][first:]
            ]
            agent.save()


def _lineup(agent: EmulatedAgent, custom_agent: str | None) -> Lineup:
    with agent.lock:
        bodies = [body for _, body in sorted(agent.documents["GlobalHook"].items())]
        if chosen := agent.documents["ExtendedAgent"].get(custom_agent or ""):
            bodies.append(chosen)
        if agent.settings:
            bodies.append({"permissions": agent.settings["permissions"]})
    files = {
        f"{number}.json": json.dumps(escape(without_nulls(body)), ensure_ascii=False)
        for number, body in enumerate(bodies)
    }
    hook_set = read_hook_set(files).require_readable().for_environment()
    return line_up(hook_set.documents, custom_agent or MAIN_AGENT)


def _records(turn: Iterable[steps.Step]) -> Iterator[Body]:
    call = None  # the one whose outcome is not recorded yet
    for step in turn:
        match step:
            case steps.UserMessage() if step.origin != "prompt":
                yield _message("User", step.text, displayName="Hook")
            case steps.DraftAnswer():
                yield _message("SREAgent", step.text)
            case steps.HookRun() if step.verdict != "not_matched":
                yield _message("SREAgent") | {"hookExecution": _hook_record(step)}
            case steps.ToolCall():
                call = step
            case steps.ToolRan() if call:
                yield _tool_record(call, "Completed" if step.succeeded else "Failed", step.result)
                call = None
            case steps.ToolEnd():
                if call:
                    yield _tool_record(call, _NEVER_RAN[step.outcome], None)
                yield from (_message("System", text) for text in _remarks_on(step))
            case steps.Note():
                yield _message("System", step.text)
            case steps.TurnEnd() if step.outcome != "passed":
                yield _message("System", f"{wording.TURN_OUTCOMES[step.outcome]}.")


def _remarks_on(end: steps.ToolEnd) -> Iterator[str]:
    if end.decision and end.decision.pattern:
        yield end.decision.text  # How the service records the policy's decisions is unknown.
    if caution := wording.unconfirmed_tool(end.call.name):
        yield f"{caution} {end.call.compare_with} would have got: {end.compared_outcome}."


def _hook_record(run: steps.HookRun) -> Body:
    """Only `decision` is known of the service's record. The rest is the emulator's own."""
    return {
        "hookName": run.hook,
        "eventType": run.event,
        "decision": _DECISIONS.get(run.verdict, "Allowed"),
        "reason": run.reason or None,
        "additionalContext": run.additional_context,
        "emulatorVerdict": f"{run.verdict}, by {run.decided_by}",
    }


def _tool_record(call: steps.ToolCall, status: str, output: str | None) -> Body:
    field = next((f for f, tools in TOOL_FIELDS.items() if call.name in tools), "terminalResult")
    record = {
        "command": call.input.get("command"),
        "status": status,
        "output": output,
        "originalFunctionCall": json.dumps({"Name": call.name}),
    }
    return _message("SREAgent") | {field: record}


def _message(role: str, text: str = "", **author: str) -> Body:
    return {
        "id": str(uuid.uuid4()),
        "timeStamp": _now(),
        "author": {"role": role, "userId": "emulator", "displayName": "Emulator"} | author,
        "text": text,
        "messageType": None,
        "isComplete": False,
        "hookExecution": None,
    }


def _add(agent: EmulatedAgent, thread: Body, message: Body) -> Body:
    with agent.lock:
        thread["messages"].append(message)
        thread["modifiedTimestamp"] = message["timeStamp"]
    return message


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
