import json

import pytest

from hookwright.spec.emit import dump
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.tree import ReadError
from hookwright.suites.plans import plan_from_files, suite_problems
from tests.hook_files import NEEDS_DONE, hook_set, python, results, terminal, write

GUARD = python('if "${{ group }}" in c["tool_input"]["command"]: no("Protected")', matcher="*")
PROJECT = {
    "hookwright.yaml": dump(
        {"environments": {name: {"values": {"group": f"rg-{name}"}} for name in ("dev", "prod")}}
    )
}


def denied(command, **more):
    return {"tool": terminal(command), "expect": {"tool": "denied"}} | more


def project(*cases):
    return hook_set(list(cases), PreToolUse=[GUARD]) | PROJECT


def test_a_case_runs_in_every_environment_with_its_values(sandbox):
    files = project(
        denied("drop ${{ group }}"), denied("drop rg-prod"), denied("rg-prod", environments="prod")
    )
    assert [(r.case.title, r.status) for r in results(files, sandbox)] == [
        ("case 1 [dev]", "passed"),
        ("case 2 [dev]", "failed"),
        ("case 1 [prod]", "passed"),
        ("case 2 [prod]", "passed"),
        ("case 3 [prod]", "passed"),
    ]


def test_env_narrows_a_run_also_for_a_suite_named_alone(hookwright, tmp_path):
    files = project(denied("drop rg-prod"))
    files["tests/h.test.yaml"] = "hooks: [../h.yaml]\n" + files.pop("h.test.yaml")
    write(tmp_path, files)
    assert "tests/h.test.yaml:3  case 1 [dev]" in hookwright("test", ".").stdout
    report = hookwright("test", "tests/h.test.yaml", "--env", "prod", "--format", "json")
    (case,) = json.loads(report.stdout)["cases"]
    assert (report.returncode, case["environment"]) == (0, "prod")
    assert hookwright("test", ".", "--env", "test").returncode == 2


@pytest.mark.parametrize(
    ("head", "case", "message"),
    [
        ("", denied("${{ grop }}"), "Did you mean `group`"),
        ("", denied("x", environments=["prd"]), "Did you mean `prod`"),
        ("environments: [dev]\n", denied("x", environments=["prod"]), "would never run in prod"),
        ("", denied("x", now="Friday"), "is not a time"),
        ("", denied("x", mode="auto"), "cannot be `auto`"),
    ],
)
def test_a_case_that_could_not_run_as_written_is_refused(head, case, message):
    files = project(case)
    with pytest.raises(ReadError, match=message):
        plan_from_files(files | {"h.test.yaml": head + files["h.test.yaml"]})


def test_outside_a_project_a_placeholder_is_only_text():
    case = {"answer": "echo ${{ name }}", "expect": {"answer": "rejected"}}
    (read,) = plan_from_files(hook_set([case], Stop=[NEEDS_DONE])).cases
    assert read.scene.replies == ("echo ${{ name }}",)


def test_a_case_sets_the_clock(sandbox):
    hook = python("import time\nif time.gmtime().tm_mon == 12: no('Frozen')", matcher="*")
    cases = [denied("ls", now=now) for now in ("2031-12-24T18:00:00Z", "2031-11-24")]
    found = results(hook_set(cases, PreToolUse=[hook]), sandbox)
    assert [result.status for result in found] == ["passed", "failed"]


def test_every_broken_case_is_listed_once_with_its_line():
    suite = (
        "cases:\n"
        "- {answer: x, agent: gone, expect: {answer: accepted}}\n"
        "- {answer: x, expect: {answer: accepted}}\n"
        "- {answer: x, deactivate: gone, expect: {answer: accepted}}\n"
    )
    files = project() | {"h.test.yaml": suite, "other.test.yaml": "cases: ["}

    def places(files):
        return {(each.path, each.position.line) for each in suite_problems(read_hook_set(files))}

    (unparsed,) = places(files | {"h.yaml": "hooks: ["})
    assert unparsed[0] == "other.test.yaml"
    assert places(files) == {unparsed, ("h.test.yaml", 2), ("h.test.yaml", 4)}
    assert len(suite_problems(read_hook_set(files))) == 3


@pytest.mark.parametrize("change", [{"matcher": "${{ absent }}"}, {"script": '"${{ absent }}"'}])
def test_a_hook_that_lacks_a_value_is_undecided(sandbox, change):
    cases = [{"tool": terminal("ls"), "expect": {"tool": "delivered"}}]
    found = results(hook_set(cases, PreToolUse=[GUARD | change]) | PROJECT, sandbox)
    assert [result.status for result in found] == ["undecided", "undecided"]
