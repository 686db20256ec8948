import json
from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.spec import curl, render
from hookwright.spec.hook_files import read_file, read_if_about_hooks
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.layouts import lay_out
from hookwright.spec.policy import PatternDoubt, ToolPattern
from hookwright.spec.problems import problems

LISTS = {"allow": ["ReadFile"], "ask": [], "deny": ["bash(az * delete *)"]}
AZ = "RunAzCliWriteCommands"


@pytest.mark.parametrize(
    ("pattern", "tool", "command", "is_match", "doubt"),
    [
        ("*", "Anything", "", True, None),
        ("Run*", AZ, "az vm list", True, None),
        ("Run.*", AZ, "az vm list", False, None),
        ("bash(az * delete *)", AZ, "az vm disk delete -n a", True, None),
        ("shell(az *)", "ExecutePythonCode", "az x", False, None),
        ("execute_bash", "RunKubectlReadCommand", "", True, None),
        ("bash(az * delete *)", AZ, "az vm list", False, None),
        ("bash(az * delete *)", AZ, "az vm delete", False, PatternDoubt.WHOLE_COMMAND),
        ("bash(az * delete *)", AZ, "AZ vm delete -n a", True, PatternDoubt.LETTER_CASE),
        ("bash(rm *)", AZ, "cd /; rm x", False, PatternDoubt.COMPOUND_COMMAND),
        ("bash(ls *)", AZ, "ls / && rm x", True, PatternDoubt.COMPOUND_COMMAND),
        ("bash(rm -r *)", AZ, "rm  '-r' x", False, PatternDoubt.SPACING),
        ("Read?ile", "ReadFile", "", False, PatternDoubt.OTHER_WILDCARDS),
        ("bash(rm *", AZ, "rm x", False, PatternDoubt.MALFORMED),
        ("ReadFile(*)", "ReadFile", "x", False, PatternDoubt.ARGUMENT_ON_OTHER_TOOL),
        ("bash", "RunPsqlReadCommand", "", False, PatternDoubt.SQL_IN_ALIAS),
        ("monitor/*", "monitor_query", "", True, PatternDoubt.CONNECTOR_NAME),
    ],
)
def test_what_a_pattern_matches_and_what_that_hangs_on(pattern, tool, command, is_match, doubt):
    parsed, tool_input = ToolPattern.parse(pattern), {"command": command}
    assert parsed.matches(tool, tool_input) == is_match
    doubts = parsed.doubts(tool, tool_input)
    assert doubt in doubts if doubt else doubts == []


@pytest.mark.parametrize("shape", [LISTS, {"permissions": LISTS}], ids=["bare", "wrapped"])
def test_both_shapes_are_one_document_in_every_format(shape):
    hook_set = read_hook_set({"a.json": json.dumps(shape)})
    policy = hook_set.policy
    assert (policy.body(), problems(policy)) == ({"permissions": LISTS}, [])
    recipe = lay_out(hook_set, "recipe")["tool-permissions.json"].decode()
    for text in (render.to_yaml([policy]), render.to_json([policy]), curl.to_curl(policy), recipe):
        assert [each.body() for each in read_file("a", text).documents] == [policy.body()]


@pytest.mark.parametrize(
    ("path", "lists"),
    [
        ("firewall.json", {"allow": ["10.0.0.0/8"], "deny": ["*"]}),
        ("settings.json", {"permissions": LISTS}),
    ],
)
def test_other_programs_lists_are_not_a_policy(path, lists):
    assert read_if_about_hooks(path, json.dumps(lists), {}.get) is None


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.yaml", "permissions: {deny: ['*']}"),
        ("policy.yaml", "deny: [sql/*]"),
        ("a.yaml", "deny: [ReadFile(*)]"),
    ],
)
def test_a_policy_is_found_by_its_wrapper_its_name_or_a_pattern(path, text):
    assert read_if_about_hooks(path, text, {}.get).documents[0].kind == "ToolPolicy"


@pytest.mark.parametrize(
    ("lists", "words"),
    [
        ({"deny": "bash"}, "must be a list"),
        ({"deny": [1]}, "A pattern is"),
        ({"allow": [], "denny": ["bash"]}, 'no "denny"'),
        ({"deny": ["bash"] * 1001}, "up to 1,000"),
    ],
)
def test_a_policy_that_cannot_be_sent_says_why(lists, words):
    (document,) = read_file("tool-permissions.json", json.dumps(lists)).documents
    assert words in problems(document)[0].message


def test_an_agent_with_permissions_of_its_own_is_still_an_agent():
    agent = {"name": "a", "permissions": LISTS, "hooks": {"Stop": [{"prompt": "Hi"}]}}
    assert len(read_hook_set({"a.json": json.dumps(agent)}).hooks) == 1


@given(st.text("ab*", max_size=6), st.text("ab", max_size=6))
def test_a_star_matches_as_it_does_in_any_glob(glob, command):
    is_match = ToolPattern.parse(f"bash({glob})").matches(AZ, {"command": command})
    assert is_match == fnmatchcase(command, glob)
