import json

import pytest

from hookwright.builder import environments, exporting
from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from tests.builder.test_actions import after

PROJECT = """\
environments:
  dev:
    values:
      limit: 3  # seconds
      account: "12345"
      groups:
        # Shared with the data team
        - rg-shared
  prod: {targets: [https://a.example], values: {limit: 9, account: "678", groups: []}}
"""
GATE = "name: gate\neventType: Stop\nhook:\n  prompt: Hi\n  timeout: ${{ limit }}\n"


def project():
    return Draft({"hookwright.yaml": PROJECT, "gate.yaml": GATE}, "hookwright.yaml")


def typed(draft, field, value):
    return after(("set", {"field": field, "value": value}), start=draft)


def values(draft, environment):
    return draft.hook_set.project.environment(environment).values


def test_typing_patterns_keeps_the_comments_of_the_others():
    text = "deny:\n  # Never\n  - RunInTerminal\n  - Task  # for now\n"
    draft = typed(
        Draft({"permissions.yaml": text}, "permissions.yaml"), "deny", "RunInTerminal\n*\n\nTask\n"
    )
    assert draft.files[draft.file] == text.replace("  - Task", '  - "*"\n  - Task')


def test_a_policy_in_json_keeps_its_layout():
    def written(*deny):
        return json.dumps({"allow": [], "ask": ["Task"], "deny": deny}, indent=2)

    draft = Draft({"tool-permissions.json": written("a", "b")}, "tool-permissions.json")
    assert typed(draft, "deny", "b\nbash(rm *)").files[draft.file] == written("b", "bash(rm *)")


def test_a_new_policy_is_read_as_one_and_there_is_never_a_second():
    draft = typed(after(("add-policy", {}), start=Draft({})), "ask", "Task")
    assert draft.hook_set.policy.body() == {
        "permissions": {"allow": [], "ask": ["Task"], "deny": []}
    }
    assert after(("add-policy", {}), start=draft).files == draft.files


def test_a_cell_changes_one_value_and_keeps_its_type_and_comments():
    draft = typed(project(), "values/dev/limit", "40")
    draft = typed(draft, "values/dev/account", "123456")
    draft = typed(draft, "values/dev/groups", "rg-shared\nrg-new")

    assert values(draft, "dev") == {
        "limit": 40,
        "account": "123456",
        "groups": ["rg-shared", "rg-new"],
    }
    assert values(draft, "prod") == values(project(), "prod")
    assert draft.files[draft.file].count("#") == 2


def test_a_slip_that_breaks_the_project_can_be_mended_in_the_table():
    broken = typed(project(), "targets/dev", "https://a.example")
    assert broken.hook_set.project_error
    assert typed(broken, "targets/dev", "https://a.example.org").hook_set.project_error is None


def test_environments_and_values_are_added_and_removed():
    draft = after(
        ("add-project", {}),
        ("add-value", {"values": {"name": "groups", "kind": "list"}}),
        ("add-value", {"values": {"name": "team", "kind": "single"}}),
        ("set", {"field": "values/prod/groups", "value": "rg-pay"}),
        ("add-environment", {"values": {"name": "eu"}}),
        ("remove-value", {"value": "team"}),
        ("remove-environment", {"value": "dev"}),
        start=Draft({}),
    )
    assert draft.hook_set.environment_names == ["prod", "eu"]
    assert values(draft, "eu") == {"groups": ["rg-pay"]}
    assert [row.name for row in environments.table_of(draft).rows()] == ["groups"]


@pytest.mark.parametrize(("environment", "timeout"), [("", 3), ("prod", 9), ("gone", 3)])
def test_what_is_copied_has_the_chosen_environments_values(environment, timeout):
    draft = after(
        ("choose-environment", {"value": environment}), start=project().opening("gate.yaml")
    )
    assert json.loads(exporting.text_for(draft, "json"))["properties"]["hook"]["timeout"] == timeout
    assert f"timeout: {timeout}" in exporting.text_for(draft, "source")


@pytest.mark.parametrize("format", ["source", "json", "curl"])
def test_nothing_unresolved_is_copied(format):
    with pytest.raises(HookwrightError, match="`limit` has no value"):
        exporting.text_for(Draft({"gate.yaml": GATE}, "gate.yaml"), format)
