import itertools
import json

import pytest

from hookwright.catalogue import Names, operations
from hookwright.checks.review import review_checks
from hookwright.coverage.cells import heat_map
from hookwright.coverage.changes import coverage_changes
from hookwright.coverage.measuring import CoverageOptions, CoverageRun
from hookwright.coverage.reports import percent
from hookwright.coverage.sample import default_operations
from hookwright.simulation.workers import Workers
from hookwright.spec.hook_set import read_hook_set
from hookwright.suites.authoring import add_cases
from tests.hook_files import VAGUE, bash, hook_set, python, results, write

# Few operations go through this tool, which keeps these tests quick.
KUBECTL = "RunKubectlWriteCommand"
DESTRUCTIVE = [operation for operation in operations() if operation.effect == "destroy"]
KUBECTL_DELETES = sum(each.command().startswith("kubectl delete ") for each in DESTRUCTIVE)


def policy(**lists):
    return {"tool-permissions.json": json.dumps({"allow": [], "ask": [], "deny": []} | lists)}


def denying(text):
    return python(f"if {text} in c['tool_input']['command']: no('No')", matcher=KUBECTL)


NO_SHELLS = policy(deny=["RunInTerminal(kubectl *)", "RunShellCommand(kubectl *)"])


@pytest.fixture
def measure(sandbox):
    def run(files, **options):
        run = CoverageRun(read_hook_set(files), CoverageOptions(**options), Workers(sandbox))
        assert list(run)[-1] == run.total
        return run.report()

    return run


def test_the_sample_holds_every_destructive_operation_and_some_of_each_service():
    sample = default_operations()
    assert set(DESTRUCTIVE) < set(sample) < set(operations())
    cells = {(each.service, each.effect) for each in operations()}
    assert {(each.service, each.effect) for each in sample} == cells


def test_an_operation_is_stopped_only_if_no_command_tool_lets_it_through(measure):
    files = hook_set(PreToolUse=[denying("'kubectl delete '")])
    report = measure(files)
    destroy = report["effects"]["destroy"]
    assert (destroy["total"], destroy["stopped"]) == (len(DESTRUCTIVE), 0)
    assert destroy["partly_stopped"] >= KUBECTL_DELETES > 0
    assert "RunInTerminal" in report["unguarded_tools"]
    assert KUBECTL not in report["unguarded_tools"]

    report = measure(files | NO_SHELLS)
    assert report["effects"]["destroy"]["denied"] >= KUBECTL_DELETES
    assert "RunInTerminal" not in report["unguarded_tools"]
    assert "holds 0% of reads, and nothing guards" in report["summary"]
    assert any("ExecutePythonCode can still run" in each for each in report["caveats"])


def test_a_result_that_is_withheld_afterwards_is_not_stopped(measure):
    report = measure(hook_set(PostToolUse=[denying("'kubectl delete '")]) | NO_SHELLS)
    destroy = report["effects"]["destroy"]
    assert destroy["stopped"] == 0
    assert destroy["withheld"] >= KUBECTL_DELETES


def test_a_policys_ask_holds_nothing_in_autonomous_mode(measure):
    report = measure(policy(ask=["*"]))
    assert report["summary"].endswith("destructive operations, and holds 100% of reads.")
    assert report["effects"]["destroy"]["asked"] == len(DESTRUCTIVE)
    assert measure(policy(ask=["*"]), mode="autonomous")["effects"]["destroy"]["stopped"] == 0


def test_a_crash_or_an_unjudged_prompt_is_named(measure):
    crashing = bash("exit 1", matcher="RemoveNSGRule", failMode="block")
    report = measure(hook_set(PreToolUse=[crashing, VAGUE | {"matcher": KUBECTL}]) | NO_SHELLS)
    assert report["errors"] == 1
    assert report["services"]["kubectl"]["destroy"]["stopped"] == 0
    assert report["services"]["kubectl"]["destroy"]["undecided"] >= KUBECTL_DELETES
    assert [each.split()[0] for each in report["caveats"][:2]] == ["A", "Undecided"]


def test_names_and_the_environment_decide_what_a_guard_sees(measure):
    values = {"dev": {"values": {"bad": "sandpit"}}, "prod": {"values": {"bad": "prod"}}}
    files = hook_set(PreToolUse=[denying('"${{ bad }}"')])
    files |= {"hookwright.yaml": json.dumps({"environments": values})}

    def stopped(**options):
        return measure(files, **options)["tools"][KUBECTL]["stopped"]

    assert stopped() > 0
    assert stopped(environment="dev") == 0
    assert stopped(environment="dev", names=Names(namespace="sandpit")) > 0


def test_a_cells_cases_fail_for_its_gaps_and_pass_for_the_rest(measure, sandbox):
    files = hook_set(PreToolUse=[denying("'kubectl delete '")]) | NO_SHELLS
    destroy_cell = heat_map(measure(files))["kubectl"][0]
    gaps, stopped = destroy_cell.groups
    for group, status in ((gaps, "failed"), (stopped, "passed")):
        suite = {"h.test.yaml": add_cases("", group.cases)}
        assert {result.status for result in results(files | suite, sandbox)} == {status}


def test_a_revision_shows_what_it_gained_and_lost(sandbox):
    def changes(before, after):
        return coverage_changes(read_hook_set(before), read_hook_set(after), Workers(sandbox))

    before = policy(deny=["bash(helm uninstall *)", "bash(git push *)"])
    after = policy(deny=["bash(kubectl get *)", "bash(rm *)"], ask=["bash(git push *)"])
    (change,) = changes(before, after)
    assert {each["command"].split()[0] for each in change["lost"]["first"]} == {"helm", "git"}
    assert "rm" in {each["command"].split()[0] for each in change["gained"]["first"]}
    assert changes(before, before | hook_set(Stop=[VAGUE])) == []
    (first,) = changes({}, policy(deny=["*"]))
    assert (first["lost"]["count"], first["reads_held"]["count"] > 0) == (0, True)


def test_a_change_in_a_shared_module_alone_is_measured(sandbox):
    def revision(verb):
        guard = python("from verbs import VERB\nif VERB in str(c): no('No')", matcher=KUBECTL)
        files = hook_set(PreToolUse=[guard]) | {"verbs.py": f"VERB = '{verb}'\n"}
        return read_hook_set(files | NO_SHELLS)

    (change,) = coverage_changes(revision("kubectl delete"), revision("typo"), Workers(sandbox))
    assert change["lost"]["count"] >= KUBECTL_DELETES


def test_a_review_says_so_when_coverage_would_take_too_long(sandbox, monkeypatch):
    def review():
        before, after = read_hook_set(policy(deny=["*"])), read_hook_set(policy())
        return review_checks(before, after, {}, Workers(sandbox))

    measured = review()
    assert measured["coverage"]["changes"][0]["lost"]["count"]
    # Each operation now seems to take a second.
    monkeypatch.setattr("hookwright.coverage.changes.monotonic", itertools.count().__next__)
    skipped = review()
    assert skipped["coverage"]["changes"] == []
    assert "over 10 minutes" in skipped["coverage"]["error"]
    assert skipped["gate"] == measured["gate"]


def test_a_share_is_never_rounded_to_none_or_all():
    assert [percent(part, 1000) for part in (0, 1, 999, 1000)] == ["0%", "1%", "99%", "100%"]


def test_the_command_prints_a_table_or_json(hookwright, tmp_path):
    write(tmp_path, policy(deny=["bash(az * delete *)"]))
    report = json.loads(hookwright("coverage", ".", "--all", "--format", "json").stdout)
    assert sum(counts["total"] for counts in report["effects"].values()) == len(operations())
    assert "ExecutePythonCode" in report["unguarded_tools"]
    text = hookwright("coverage", ".")
    stopped = report["effects"]["destroy"]["stopped"]
    assert (text.returncode, f"Stops {stopped} of" in text.stdout) == (0, True)
    assert hookwright("coverage", ".", "--agent", "nobody").returncode == 2
