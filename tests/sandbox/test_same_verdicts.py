"""The project's own hooks get the same verdicts from both engines."""

import sys

import pytest

from hookwright.lint import RULES
from hookwright.simulation.runner import Runner
from hookwright.starters import STARTERS
from hookwright.starters.files import starter_files
from tests.hook_files import results
from tests.lint.cases import hook_set

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs the native engine")

SCRIPT_STARTERS = [key for key in STARTERS if "script" in STARTERS[key].build({}).fields]
CONTEXTS = [
    {
        "tool_name": "RunInTerminal",
        "tool_input": {"command": command},
        "tool_result": result,
        "tool_succeeded": True,
        "final_output": result,
        "stop_hook_active": False,
        "stop_rejection_count": 0,
        "execution_summary": "",
        "agent_name": "triage",
        "current_turn": 1,
    }
    for command, result in [
        ("kubectl get pods", "All is well.\nDONE"),
        ('sudo rm -rf "/srv/ação" && az group delete -n rg-prod', 'A "quoted" \\ error'),
    ]
]


def verdicts_of(hooks, sandbox):
    for document in hooks.for_environment(None).documents:
        for each in document.hooks:
            for context in CONTEXTS if each.is_command else ():
                given = context | {"hook_event_name": each.event}
                yield Runner(sandbox).run(each, given, "[]").verdict


@pytest.mark.parametrize("key", SCRIPT_STARTERS)
def test_a_starters_cases_end_alike(sandboxes, key):
    files = starter_files(key, {})
    native, portable = (results(files, sandbox) for sandbox in sandboxes.values())
    assert {result.status for result in [*native, *portable]} == {"passed"}


def test_the_rule_examples_get_the_same_verdicts(sandboxes):
    differences, compared = [], 0
    for name, rule in RULES.items():
        if name == "sleep-past-timeout":  # which would take its time-out, four times over
            continue
        for example in rule.bad, rule.good:
            both = (verdicts_of(hook_set(example), sandbox) for sandbox in sandboxes.values())
            for native, portable in zip(*both, strict=True):
                compared += 1
                if native != portable:
                    differences.append((name, native, portable))
    assert compared > 100
    assert differences == []
