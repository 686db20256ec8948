import json
import subprocess
import sys
from xml.etree import ElementTree

from hookwright.spec.emit import dump
from hookwright.suites.plans import plan_from_disk
from tests.hook_files import NEEDS_DONE, VAGUE, hook_set, write

GOOD = {"name": "good", "answer": "4", "expect": {"answer": "rejected"}}
BAD = {"name": "bad \x1b[2J\x00 <&>", "answer": "4", "expect": {"answer": "accepted"}}


def test_a_failure_is_shown_at_its_line_and_exits_with_1(hookwright, tmp_path):
    write(tmp_path, hook_set([GOOD, BAD], Stop=[NEEDS_DONE]))
    result = hookwright("test", ".")
    assert result.returncode == 1
    assert "h.test.yaml:6" in result.stdout
    assert "\x1b" not in result.stdout
    assert result.stdout.endswith("1 passed, 1 failed\n")


def test_json_counts_an_undecided_case_as_failed(hookwright, tmp_path):
    write(tmp_path / "a", hook_set([GOOD, BAD], Stop=[NEEDS_DONE]))
    write(tmp_path / "b", hook_set([GOOD], Stop=[VAGUE]))
    report = json.loads(hookwright("test", "a", "b", "--format", "json").stdout)
    assert (report["passed"], report["failed"]) == (1, 2)
    assert [case["status"] for case in report["cases"]] == ["passed", "failed", "undecided"]
    assert report["cases"][1]["name"] == BAD["name"]
    assert report["cases"][1]["steps"][-1]["reason"] == "Add DONE at the end"


def test_junit_stays_xml_whatever_a_name_holds(hookwright, tmp_path):
    write(tmp_path, hook_set([GOOD, BAD], Stop=[NEEDS_DONE]))
    root = ElementTree.fromstring(hookwright("test", "h.test.yaml", "--format", "junit").stdout)
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert root.find(".//testcase[failure]").get("name") == r"bad \u001b[2J\u0000 <&>"


def test_hooks_are_relative_to_a_suite_saved_on_windows(hookwright, tmp_path):
    files = hook_set([GOOD], Stop=[NEEDS_DONE])
    write(tmp_path, {"hooks/h.yaml": files["h.yaml"], "tests/.keep": ""})
    suite = "hooks: [..\\hooks\\h.yaml]\n" + files["h.test.yaml"]
    (tmp_path / "tests/H.Test.YAML").write_text(suite, encoding="utf-16", newline="\r\n")
    for path in (".", "tests"):
        result = hookwright("test", path)
        assert (result.returncode, result.stdout) == (0, "1 passed, 0 failed\n")


def test_finding_no_case_is_an_error(hookwright, tmp_path):
    write(tmp_path, hook_set([], Stop=[NEEDS_DONE]))
    result = hookwright("test", ".")
    assert (result.returncode, result.stdout) == (2, "")
    assert "No test case" in result.stderr


def test_with_no_model_neither_its_settings_nor_the_sdk_are_loaded():
    code = "import sys, hookwright.cli.test as t; t.model_from_environment(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic_settings", "openai"} & set(loaded)


def test_a_folder_may_hold_broken_hooks_and_the_tests_of_other_tools(hookwright, tmp_path):
    files = hook_set([GOOD], Stop=[NEEDS_DONE])
    others = {"alerts.test.yaml": "rule_files: [a]\ntests: []\n", "old.yaml": "hooks:\n  Stop: ["}
    others["load.test.yaml"] = "config: {}\nscenarios:\n- flow:\n  - get: {expect: [200]}\n"
    write(tmp_path, files | others)
    assert hookwright("test", ".").returncode == 2  # With no `hooks`, the suite needs old.yaml.
    (tmp_path / "h.test.yaml").write_text("hooks: [h.yaml]\n" + files["h.test.yaml"])
    result = hookwright("test", ".")
    assert (result.returncode, result.stdout) == (0, "1 passed, 0 failed\n")
    assert result.stderr.startswith("Left out old.yaml:")
    assert hookwright("test", "alerts.test.yaml").returncode == 2
    (tmp_path / "latin.test.yaml").write_bytes("cases: [{answer: é}]".encode("latin-1"))
    assert hookwright("test", ".").returncode == 2


def test_a_suite_under_another_name_is_told_so(hookwright, tmp_path):
    (tmp_path / "suite.yaml").write_text("hooks: [h.yaml]\ncases: []\n")
    assert "End its name in .test.yaml" in hookwright("test", "suite.yaml").stderr


def test_no_name_or_reason_can_start_a_line_of_output(hookwright, tmp_path):
    hook = {"type": "command", "command": r"printf 'a\n::error::b' >&2; exit 2"}
    case = {"name": "a\n::error::b", "answer": "4", "expect": {"reason": "c"}}
    write(tmp_path, hook_set([case], Stop=[hook]))
    for output in (hookwright("test", ".").stdout, hookwright("simulate", ".").stdout):
        assert "::error::b" in output
        assert not any(line.lstrip().startswith("::") for line in output.splitlines())


def test_agents_in_many_folders_share_the_work_of_sorting_them(tmp_path):
    for number in range(3):
        body = {
            "name": f"a{number}",
            "type": "ExtendedAgent",
            "properties": {"hooks": {"Stop": [NEEDS_DONE]}},
        }
        suite = {"agent": body["name"], "cases": [GOOD]}
        write(tmp_path / body["name"], {"a.yaml": dump(body), "a.test.yaml": dump(suite)})
    plan = plan_from_disk([tmp_path])
    assert [case.lineup.agent_name for case in plan.cases] == ["a0", "a1", "a2"]
    assert len(set(plan.under_test.values())) == 1
