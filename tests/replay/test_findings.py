import json

import pytest

from hookwright.jobs.runs import run_job
from hookwright.replay.events import replay_events
from hookwright.replay.masking import Masker
from hookwright.simulation.workers import Workers
from tests.replay.service import agent, az, hook, message, user

NO_TODO = "if grep -q TODO; then echo 'Finish it.' >&2; exit 2; fi"
NO_DELETE = "if grep -q delete; then echo 'No deletes.' >&2; exit 2; fi"


def files(event, **fields):
    fields = {"type": "command"} | fields
    properties = {"eventType": event, "hook": fields}
    return {
        "guard.json": json.dumps({"name": "guard", "type": "GlobalHook", "properties": properties})
    }


def history(*messages, tools=(), mode=""):
    thread = {"id": "t", "title": "A thread", "mode": mode, "messages": [*messages], "error": ""}
    return {"threads": [thread], "tools": [*tools]}


@pytest.fixture
def replay(sandbox):
    def run(hooks, *messages, tools=(), thread_mode="", **choices):
        said = history(*messages, tools=tools, mode=thread_mode)
        _, *found, summary = replay_events(Workers(sandbox, workers=1), hooks, said, choices)
        return found, summary

    return run


def test_only_final_answers_meet_stop_hooks(replay):
    found, summary = replay(
        files("Stop", command=NO_TODO),
        user("Check the disk"),
        agent("TODO think", messageType="Reasoning"),
        agent("Looking. TODO"),
        az("az vm list"),
        agent("A rejected draft. TODO"),
        hook("Blocked", reason="Say more."),
        user("Say more."),
        agent("The disk is fine."),
        hook("Allowed"),
        user("And the rest?"),
        agent("TODO"),
        message("System", "Thread archived. TODO"),
        user("Well?"),
        agent("Still writing. TODO", isComplete=False),
    )
    answers = [(f["scene"]["prompt"], f["status"]) for f in found if f["subject"] == "answer"]
    assert answers == [("Check the disk", "passed"), ("And the rest?", "rejected")]
    assert summary["headline"] == "Would have rejected 1 of 2 answers and 0 of 1 tool call"
    assert summary["notes"] == ["1 turn had no final answer to replay."]


def test_an_answer_that_a_live_hook_blocked_says_so(replay):
    (found,), _ = replay(files("Stop", command=NO_TODO), user("?"), agent("4"), hook("Blocked"))
    assert "may not have gone out" in found["live"]["text"]


def test_a_hook_reads_the_thread_only_as_far_as_its_item(replay):
    script = "#!/usr/bin/env python3\nimport json, sys\n"
    script += "print(open(json.load(sys.stdin)['execution_summary']).read(), file=sys.stderr)"
    found, _ = replay(files("Stop", script=script), user("a"), agent("b"), user("c"), agent("d"))
    read = [json.loads(each["steps"][-1]["trace"]["stderr"])["items"] for each in found]
    assert ["".join(item["text"] for item in items) for items in read] == ["ab", "abcd"]


WRITE = "RunAzCliWriteCommands"
MCP = {"toolName": "run_query", "parameters": {"raw": {"query": "delete from t"}}}


@pytest.mark.parametrize(
    ("event", "matcher", "call", "status"),
    [
        ("PreToolUse", WRITE, az("az vm delete", WRITE), "rejected"),
        ("PreToolUse", WRITE, az("az vm list", "RunAzCliReadCommands"), "unmatched"),
        ("PreToolUse", WRITE, az("az vm delete"), "undecided"),
        ("PreToolUse", WRITE, az("az vm start"), "passed"),
        ("PreToolUse", "RunAzCli.*", az("az vm delete"), "rejected"),
        ("PostToolUse", "*", az("az vm delete", WRITE, output=""), "rejected"),
        ("PostToolUse", "*", az("az vm list", WRITE), "undecided"),
        ("PostToolUse", "*", az("az vm delete", WRITE, output="", status="Pending"), "undecided"),
        ("PostToolUse", "*", az("az vm delete", WRITE, status="Failed"), "unmatched"),
        ("PostToolUse", "Bash", az("az vm delete"), "unmatched"),
        ("PreToolUse", "ReadFile", agent("Read it", readFileResult={"path": "a"}), "undecided"),
        ("PreToolUse", "ReadFile", agent(readFileResult={"filePath": "delete.md"}), "rejected"),
        ("PreToolUse", "SearchMemory", agent(memorySearchResult={"symptoms": "a"}), "passed"),
        ("PostToolUse", WRITE, agent(memorySearchResult={"symptoms": "a"}), "unmatched"),
        ("PostToolUse", "*", agent(readFileResult={"filePath": "a", "error": "No"}), "unmatched"),
        ("PostToolUse", "*", agent(readFileResult={"filePath": "a", "content": "b"}), "passed"),
        ("PreToolUse", "*", agent(pythonExecutionResult={"output": "1"}), "undecided"),
        ("PreToolUse", "sql_.*", agent(mcpToolExecution=MCP), "rejected"),
        ("PreToolUse", "sql_.*", agent(mcpToolExecution=MCP | {"toolName": "gone"}), "undecided"),
    ],
)
def test_a_call_is_decided_only_as_far_as_its_record_goes(replay, event, matcher, call, status):
    hooks = files(event, matcher=matcher, command=NO_DELETE)
    (found,), summary = replay(hooks, user("Go"), call, tools=["sql_run_query"])
    assert found["status"] == status
    assert summary["tool_calls"][status] == summary["tool_calls"]["total"] == 1
    assert bool(found["doubt"]) == (found["outcome"] is None) == (status == "undecided")
    assert ("Never fired: guard." in summary["notes"]) == (status == "unmatched")


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"type": "prompt", "prompt": "Is the answer any good?"}, "undecided"),
        ({"command": "exit 1"}, "erred"),
        ({"command": "exit 2"}, "erred"),
    ],
)
def test_what_nobody_judged_is_no_pass(replay, fields, status):
    _, summary = replay(files("Stop", **fields), user("?"), agent("4"))
    assert (summary["answers"][status], summary["answers"]["passed"]) == (1, 0)


def test_hooks_meet_the_secret_and_the_report_does_not_hold_it(replay):
    leak = "grep -o 'AccountKey=[A-Za-z0-9]*' | cut -d= -f2 >&2; exit 2"
    answer = agent("Use AccountKey=Zm9vYmFyMTIzNDU2Nzg5MGFi, then.")
    (found,), _ = replay(files("Stop", command=leak), user("My password is hunter22"), answer)
    assert found["steps"][-1]["reason"] == "x" * 24
    assert "Zm9v" not in json.dumps(found) and "hunter22" not in json.dumps(found)


SECRET = "correct-horse"
VAULT = "https://kv.vault.azure.net/secrets/db/1"


@pytest.mark.parametrize(
    "call",
    [
        az("az webapp show", WRITE, output=json.dumps([{"name": "DB_PASSWORD", "value": SECRET}])),
        az("az keyvault secret show", WRITE, output=json.dumps({"id": VAULT, "value": SECRET})),
        az("az keyvault secret show -n db --query value -o tsv", WRITE, output=f"{SECRET}\n"),
    ],
)
def test_what_azure_prints_is_masked_everywhere_and_keeps_its_length(replay, call):
    (found,), _ = replay(files("PostToolUse", matcher="*", command="cat >&2"), user("Go"), call)
    assert SECRET not in json.dumps(found)
    output = call["azCliExecution"]["output"]
    assert found["scene"]["tool"]["result"] == output.replace(SECRET, "x" * len(SECRET))


def test_a_value_is_masked_by_the_name_beside_it():
    given = [{"name": "DB_PASSWORD", "value": "horse"}, {"name": "MODE", "value": "fast"}]
    assert [each["value"] for each in Masker()(given)] == ["xxxxx", "fast"]


def test_a_secret_is_masked_by_its_key_and_plain_text_is_left_alone():
    plain = "The token expired, so the password is wrong. See https://a.example:8443/b?page=2."
    given = {"adminPassword": "horse staple", "note": plain}
    assert Masker(given)(given) == {"adminPassword": "x" * 12, "note": plain}


def test_a_replay_runs_in_a_process_of_its_own():
    said = history(user("?"), agent("TODO \ud800"))
    events = list(run_job(replay_events, {}, files("Stop", command=NO_TODO), said, {}))
    assert [event["kind"] for event in events] == ["plan", "finding", "summary"]
    assert events[-1]["answers"]["rejected"] == 1


NIGHT = [
    user("Tidy up"),
    az("az vm list", WRITE, output="[]"),
    agent("Deleting it now."),
    hook("Blocked", hookName="old-guard", reason="Not in prod."),
    az("az vm delete", WRITE, status="Denied"),
    az("az vm show", WRITE, output="a key"),
    hook("Blocked", eventType="PostToolUse"),
    hook("Blocked", eventType="PreToolUse", reason="It left no record."),
    agent("Done. TODO"),
    hook("Blocked", reason="Finish it."),
    user("Finish it."),
    agent("Done."),
    hook("Allowed"),
]


def test_each_item_has_what_the_live_agent_did_beside_what_the_draft_would_do(replay):
    found, summary = replay(files("PreToolUse", matcher="*", command="exit 2"), *NIGHT)
    assert [each["live"]["status"] for each in found] == ["ran", "blocked", "blocked", "answered"]
    assert found[0]["live"]["text"] == "The tool ran."
    assert found[0]["draft"] == "The draft would have denied this call before it ran."
    assert found[1]["live"]["hooks"] == [
        {"name": "old-guard", "decision": "Blocked", "reason": "Not in prod."}
    ]
    assert summary["blocked_live"] == 4


def test_the_filter_gives_everything_that_live_hooks_blocked_and_nothing_else(replay):
    found, summary = replay(files("Stop", command=NO_TODO), *NIGHT, only_blocked=True)
    assert [each["excerpt"] for each in found] == [
        f"{WRITE} az vm delete",
        f"{WRITE} az vm show",
        "(not recorded)",
        "Done. TODO",
    ]
    assert summary["headline"].startswith("Would have rejected 1 of 1 answer and 0 of 3")


@pytest.mark.parametrize(
    ("lists", "options", "status"),
    [
        ({"deny": ["bash(az * delete *)"]}, {}, "rejected"),
        ({"ask": [WRITE]}, {}, "asked"),
        ({"ask": [WRITE]}, {"thread_mode": "Autonomous"}, "unmatched"),
        ({"ask": [WRITE]}, {"thread_mode": "Autonomous", "mode": "review"}, "asked"),
    ],
)
def test_replay_sees_the_policy_and_each_threads_run_mode(replay, lists, options, status):
    policy = {"tool-permissions.json": json.dumps(lists)}
    (found,), _ = replay(policy, user("Go"), az("az vm delete -n a", WRITE, output=""), **options)
    assert found["status"] == status
    assert found["notes"][0].startswith("The policy")
    assert ("mode" in found["scene"]) == (status == "unmatched")


def test_a_script_sees_the_time_at_which_the_item_happened(replay):
    hooks = files("Stop", command="date -u +%F >&2; exit 2")
    (found,), _ = replay(hooks, user("?"), agent("4"))
    assert found["steps"][-1]["reason"] == found["scene"]["now"][:10] == "2026-09-01"
