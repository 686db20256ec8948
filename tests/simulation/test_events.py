import json

import pytest

from hookwright.simulation.agents import scripted
from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.lineup import line_up
from hookwright.simulation.loop import Conversation
from hookwright.simulation.runner import Runner
from hookwright.simulation.steps import ToolCall, hook_runs
from hookwright.spec import events
from tests.simulation.play import (
    agent,
    documents,
    global_hook,
    play,
    prints,
    shell,
    steps,
    verdicts,
)

CALL = ToolCall("RunInTerminal", {"command": "ls"})
ADDS_CONTEXT = prints({"hookSpecificOutput": {"additionalContext": "Freeze until Monday"}})


def test_start_runs_once_and_its_context_reaches_the_agent(sandbox):
    lineup = line_up(documents(global_hook("Start", ADDS_CONTEXT)))
    conversation = Conversation(lineup, Runner(sandbox))
    first, second = (list(conversation.turn("Hi", scripted(["Hello"]))) for _ in range(2))
    (run,) = hook_runs(first)
    assert tuple(json.loads(run.trace.stdin)) == events.COMMON_CONTEXT_FIELDS
    assert (first[-1].additional_context, hook_runs(second)) == ("Freeze until Monday", [])
    assert run.assumptions == (Assumption.START,)


@pytest.mark.parametrize(
    ("hook", "verdict"),
    [
        (shell("echo No >&2; exit 2"), "reject_ignored"),
        (shell("exit 1", failMode="block"), "error_allowed"),
    ],
)
def test_start_can_block_nothing(sandbox, hook, verdict):
    turn = play(sandbox, global_hook("Start", hook))
    assert (verdicts(turn), turn["outcome"]) == ([verdict], "passed")


def test_a_custom_agents_own_hook_can_deny_a_call(sandbox):
    turn = play(sandbox, agent(PreToolUse=[shell("echo No >&2; exit 2")]), call=CALL)
    assert (turn["tool"], steps(turn, "hook")[0]["assumptions"]) == ("denied", ())


@pytest.mark.parametrize("delegated", [True, False])
def test_agent_level_hooks_in_delegated_work_are_marked_as_disputed(sandbox, delegated):
    bodies = agent(), global_hook("PreToolUse", shell("true"))
    (run,) = steps(play(sandbox, *bodies, call=CALL, delegated=delegated), "hook")
    assert (Assumption.DELEGATED_TOOLS in run["assumptions"]) == delegated


@pytest.mark.parametrize(
    ("command", "call", "is_marked"),
    [
        ("grep -q execution_summary", CALL, True),
        ("grep -q execution_summary", None, False),
        ("true", CALL, False),
    ],
)
def test_a_transcript_read_after_a_call_is_marked_as_lacking_it(sandbox, command, call, is_marked):
    (run,) = steps(play(sandbox, agent(Stop=[shell(command)]), call=call), "hook")
    assert (Assumption.TRANSCRIPT in run["assumptions"]) == is_marked


def test_a_new_event_is_simulated_from_its_description_alone(sandbox, monkeypatch):
    event = events.HookEvent("ToolAudit", events.Moment.AFTER_TOOL, "", ("tool_name",))
    monkeypatch.setitem(events.EVENTS_BY_NAME, event.name, event)
    turn = play(sandbox, agent(ToolAudit=[shell("exit 2")]), call=CALL)
    context = json.loads(steps(turn, "hook")[0]["trace"]["stdin"])
    assert (turn["tool"], tuple(context)) == ("withheld", event.context_fields)


@pytest.mark.parametrize(
    ("hooks", "result"),
    [([], "unmatched"), ([shell("exit 1")], "erred"), ([shell("true")], "passed")],
)
def test_a_pass_says_whether_a_working_hook_looked(sandbox, hooks, result):
    turn = play(sandbox, agent(Stop=hooks, PreToolUse=hooks), call=CALL)
    assert steps(turn, "tool_end")[0]["hooks"] == steps(turn, "end")[0]["hooks"] == result


@pytest.mark.parametrize(
    ("event", "hook", "result"),
    [("PreToolUse", shell("exit 1"), "erred"), ("Start", {"prompt": "Brief it"}, "undecided")],
)
def test_a_clean_last_round_does_not_hide_an_earlier_one(sandbox, event, hook, result):
    turn = play(sandbox, agent(Stop=[shell("true")], **{event: [hook]}), call=CALL)
    assert (turn["outcome"], steps(turn, "end")[0]["hooks"]) == ("passed", result)
