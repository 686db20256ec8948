import json

import pytest
import yaml

from tests.replay.service import agent, az, user

HOOKS = """\
hooks:
  Stop:
    - {type: command, command: "if grep -q AccountKey=; then echo 'No keys.' >&2; exit 2; fi"}
  PostToolUse:
    - {type: command, matcher: "*", command: "if grep -q delete; then echo No. >&2; exit 2; fi"}
"""
KEY = "Zm9vYmFyMTIzNDU2Nzg5MGFi"


@pytest.fixture
def replay(service, live, hookwright, tmp_path):
    (tmp_path / "guard.yaml").write_text(HOOKS)
    service.add(user("Hello"), agent("Hello."))
    service.add(user("The key?"), agent(f"\x1b[2JAccountKey={KEY}"), title="\x1b]0;title\x07")
    service.add(
        user("Tidy"), az("az vm delete", "RunAzCliWriteCommands", output=""), agent("Gone.")
    )
    return lambda *more, **options: hookwright(
        "replay", "guard.yaml", "--target", live.url, *more, **options
    )


def test_replay_reports_rejections_with_traces_and_sends_only_gets(replay, service):
    result = replay()
    assert result.returncode == 0
    assert result.stdout.endswith("Would have rejected 1 of 3 answers and 1 of 1 tool call.\n")
    assert "guard/Stop/1: reject, by the real script" in result.stdout
    assert "\x1b" not in result.stdout and KEY not in result.stdout
    assert {method for method, _ in service.requests} == {"GET"}


def test_undecided_items_and_unread_threads_exit_with_1(replay, service):
    service.add(user("List"), az("az vm list"))
    result = replay("--last", 1, "--format", "json")
    report = json.loads(result.stdout)
    assert (result.returncode, report["threads"], report["undecided"]) == (1, 1, 1)

    service.threads[-1]["all"] = []
    result = replay()
    assert result.returncode == 1 and "Not read: GET" in result.stdout


def test_thread_text_reaches_a_model_only_when_asked(replay, service, live, tmp_path):
    (tmp_path / "guard.yaml").write_text("hooks: {Stop: [{prompt: Is it any good?}]}")
    env = {"HOOKWRIGHT_MODEL_URL": f"{live.url}/model/v1", "HOOKWRIGHT_MODEL_NAME": "judge"}
    result = replay(env=env)
    assert result.returncode == 1 and "--send-to-model" in result.stderr
    assert {method for method, _ in service.requests} == {"GET"}

    replay("--send-to-model", "--last", 1, env=env)
    assert ("POST", "model/v1/chat/completions") in service.requests
    assert replay("--send-to-model").returncode == 2


def test_an_item_is_previewed_masked_and_then_kept_as_a_case(replay, hookwright, tmp_path):
    items = json.loads(replay("--format", "json").stdout)["items"]
    keep = [part for i in items if i["status"] == "rejected" for part in ("--keep", i["id"])]
    suite = tmp_path / "replayed.test.yaml"

    preview = replay(*keep)
    assert "AccountKey=xxxx" in preview.stdout and "This case passes now." in preview.stderr
    assert not suite.exists()

    replay(*keep, "--yes")
    assert KEY not in suite.read_text()
    assert "2 passed, 0 failed" in hookwright("test", suite).stdout
    assert "fails now" in replay(*keep[-2:], "--expect", "accepted").stderr
    assert replay("--keep", "nothing").returncode == 2


def test_keeping_an_item_again_replaces_its_case(replay, tmp_path):
    first, second, *_ = (
        each["id"] for each in json.loads(replay("--format", "json").stdout)["items"]
    )
    suite = tmp_path / "replayed.test.yaml"
    replay("--keep", first, "--keep", second, "--yes")
    suite.write_text(f"# Ours.\n{suite.read_text()}")
    assert "takes the place" in replay("--keep", first, "--expect", "denied", "--yes").stderr
    expected = [case["expect"] for case in yaml.safe_load(suite.read_text())["cases"]]
    assert expected == [{"tool": "denied"}, {"answer": "accepted"}]
    assert suite.read_text().startswith("# Ours.\n")


def test_a_call_that_ran_is_never_said_not_to_have(replay, tmp_path):
    (tmp_path / "guard.yaml").write_text(HOOKS.replace("PostToolUse", "PreToolUse"))
    text = replay().stdout
    assert "live  The tool ran.\n    draft  The draft would have denied" in text
    assert "never ran" not in text
    assert replay("--blocked").stdout.endswith("These threads record no block by a live hook.\n")


def test_a_project_needs_only_its_folder_and_each_agent_meets_its_own_values(
    service, live, hookwright, tmp_path
):
    service.add(user("?"), agent("The shop is ${{ up }}."))
    other_name = live.url.replace("127.0.0.1", "localhost")
    environments = {
        "dev": {"targets": [live.url], "values": {"word": "absent"}},
        "prod": {"targets": [other_name], "values": {"word": "shop"}},
    }
    command = """if jq .final_output | grep -q "${{ word }}"; then echo No. >&2; exit 2; fi"""
    hooks = {"hooks": {"Stop": [{"type": "command", "command": command}]}}
    (tmp_path / "hookwright.yaml").write_text(json.dumps({"environments": environments}))
    (tmp_path / "guard.yaml").write_text(json.dumps(hooks))

    items = json.loads(hookwright("replay", ".", "--format", "json").stdout)["items"]
    found = [(each["target"], each["status"]) for each in items]
    assert found == [(live.url, "passed"), (other_name, "rejected")]
    kept = hookwright("replay", ".", "--env", "prod", "--keep", items[1]["id"], "--yes")
    assert "This case passes now." in kept.stderr
    assert "1 passed, 0 failed" in hookwright("test", ".").stdout
