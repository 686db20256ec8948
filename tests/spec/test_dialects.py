import json

import pytest

from hookwright.spec.curl import to_curl
from hookwright.spec.dialects import InventedSchemaError
from hookwright.spec.hook_files import read_file, read_if_about_hooks
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.problems import problems
from hookwright.spec.render import to_yaml

HOOK = {"type": "command", "matcher": "Task", "command": "exit 0", "failMode": "block"}
GLOBAL = {
    "name": "gate",
    "type": "GlobalHook",
    "tags": [],
    "properties": {"eventType": "PostToolUse", "activationMode": "onDemand", "hook": HOOK},
}
AGENT = {
    "name": "gate",
    "type": "ExtendedAgent",
    "tags": [],
    "properties": {"instructions": "Be brief.", "hooks": {"PostToolUse": [HOOK]}, "handoffs": []},
}
FRAGMENT = AGENT | {"properties": {"hooks": {"PostToolUse": [HOOK]}, "handoffs": []}}
H = "{type: command, matcher: Task, command: exit 0, failMode: block}"
SPEC = f"spec: {{eventType: PostToolUse, activationMode: onDemand, hook: {H}}}"
WITH_NULLS = GLOBAL | {
    "owner": None,
    "properties": GLOBAL["properties"] | {"description": None, "hook": HOOK | {"script": None}},
}

DIALECTS = {
    "agent v2": (
        "api_version: azuresre.ai/v2\nkind: ExtendedAgent\nmetadata: {name: gate}\n"
        f"spec: {{instructions: Be brief., handoffs: null, hooks: {{PostToolUse: [{H}]}}}}",
        AGENT,
    ),
    "v1": (
        "api_version: azuresre.ai/v1\nkind: AgentConfiguration\n"
        f"spec: {{name: gate, system_prompt: Be brief., hooks: {{PostToolUse: [{H}]}}}}",
        AGENT,
    ),
    "no envelope": (f"name: gate\nsystem_prompt: Be brief.\nhooks: {{PostToolUse: [{H}]}}", AGENT),
    "agent body without type": (json.dumps({k: v for k, v in AGENT.items() if k != "type"}), AGENT),
    "fragment": (f"hooks:\n  PostToolUse:\n  - {H}", FRAGMENT),
    "fragment from the event": (f"PostToolUse:\n  - {H}", FRAGMENT),
    "other letter case": (f"Hooks:\n  posttooluse:\n  - {H.replace('type', 'Type')}", FRAGMENT),
    "HookV2": (
        f"apiVersion: azuresre.ai/v2\nkind: HookV2\nmetadata: {{name: gate}}\n{SPEC}",
        GLOBAL,
    ),
    "recipe": (f"metadata: {{name: gate}}\n{SPEC}", GLOBAL),
    "snake case": (
        "name: gate\nevent_type: PostToolUse\nactivation_mode: on-demand\n"
        "hook: {type: command, matcher: Task, command: exit 0, fail_mode: Block}",
        GLOBAL,
    ),
    "bicep": (
        "metadata: {name: gate}\nspec: {eventType: PostToolUse, activationMode: onDemand, "
        "hookType: command, matcher: {toolPattern: Task}, "
        "hookBody: {command: exit 0, failMode: block}}",
        GLOBAL,
    ),
    "tab-indented JSON": (json.dumps(GLOBAL, indent="\t"), GLOBAL),
    "list response": (json.dumps({"value": [WITH_NULLS], "nextLink": None}), GLOBAL),
    "bare array": (json.dumps([GLOBAL]), GLOBAL),
    "curl heredoc": (f"Try:\ncurl -X PUT $URL -d @- << 'EOF'\n{json.dumps(AGENT)}\nEOF\nOK", AGENT),
    "curl quoted": (f"curl -X PUT $URL \\\n -d '{json.dumps(GLOBAL)}'", GLOBAL),
}


def only(text, path="gate.yaml"):
    file = read_file(path, text)
    assert file.error is None
    (document,) = file.documents
    return document


@pytest.mark.parametrize(("text", "body"), DIALECTS.values(), ids=DIALECTS)
def test_each_dialect_gives_the_same_body_and_survives_yaml_and_curl(text, body):
    document = only(text)
    assert document.body() == body
    assert problems(document) == []
    assert only(to_yaml([document])).body() == body
    assert only(to_curl(document)).body() == body


def test_conversions_are_listed_at_their_lines():
    document = only(DIALECTS["snake case"][0])
    assert [(document.source.locate(c.path).line, str(c)) for c in document.conversions] == [
        (2, "event_type → eventType"),
        (3, "activation_mode → activationMode"),
        (3, "on-demand → onDemand"),
        (4, "fail_mode → failMode"),
        (4, "Block → block"),
    ]


def test_unknown_fields_and_start_hooks_survive():
    body = only(
        "metadata: {name: a, owner: ops, x-team: 7}\n"
        "spec: {eventType: Start, future: [on, no], hook: {prompt: Hi, retries: 2}}"
    ).body()
    assert (body["owner"], body["x-team"]) == ("ops", 7)
    assert body["properties"] == {
        "eventType": "Start",
        "future": ["on", "no"],
        "hook": {"prompt": "Hi", "retries": 2},
    }


@pytest.mark.parametrize("word", ["false", "no", "Off", '"false"'])
def test_every_spelling_of_disabled_reads_as_false(word):
    text = f"name: a\neventType: Stop\nenabled: {word}\nhook: {{prompt: Hi}}"
    assert only(text).properties["enabled"] is False


def test_json_escapes_for_emoji_are_read():
    body = GLOBAL | {"properties": GLOBAL["properties"] | {"description": "ação 🚀 \\ud83d \x85"}}
    assert only(json.dumps(body)).body() == body


def test_converting_keeps_comments_with_their_keys():
    text = (
        "# About\nname: a\nevent_type: Stop  # when\nhook:\n"
        "  # the rubric\n  prompt: |  # long\n    # not a comment\n  timeout: 5\n# The end\n"
    )
    converted = to_yaml([only(text)])
    assert converted.startswith("# About\n")
    assert "  # when\n  eventType: Stop" in converted
    assert "    # the rubric\n    # long\n    prompt: |\n      # not a comment\n" in converted
    assert converted.count("#") == text.count("#")


def test_several_documents_keep_their_own_comments():
    text = "".join(f"---\n# for {n}\nmetadata: {{name: {n}}}\n{SPEC}\n" for n in "ab")
    first, second = (to_yaml([d]) for d in read_file("x.yaml", text).documents)
    assert (first.count("# for"), second.count("# for")) == (1, 1)
    assert "# for b" in second


@pytest.mark.parametrize(
    "text",
    [
        "api_version: azuresre.ai/v1\nkind: Hook\nspec: {name: a, type: pre, matchTools: [x]}",
        "name: a\ntype: llm_prompt\ntrigger_point: before_action\nprompt: Hi",
    ],
)
def test_an_invented_schema_is_named_and_shown_the_right_shape(text):
    error = read_if_about_hooks("a.yaml", text, {}.get).error
    assert isinstance(error, InventedSchemaError)
    assert "eventType: Stop" in str(error)


@pytest.mark.parametrize(
    "text",
    [
        "name: app\nhooks:\n  preprovision: {run: ./setup.sh}",
        "repos:\n- repo: local\n  hooks: [{id: lint}]",
        '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "x"}]}]}}',
        '{"version": 1, "hooks": {"stop": [{"command": "x"}]}}',
        '[{"eventType": "Microsoft.Storage.BlobCreated", "data": {}}]',
        "metadata:\n  annotations:\n    helm.sh/hook: {{ .Values.hook }}",
        "start: [a]\nstop: [b]",
    ],
)
def test_files_about_other_things_are_passed_over(text):
    assert read_if_about_hooks("a.yaml", text, {}.get) is None


def test_a_broken_hook_file_in_a_folder_is_reported_at_its_line():
    error = read_if_about_hooks("a.yaml", "hooks:\n  Stop:\n  - matcher: *\n", {}.get).error
    assert error.position.line == 3
    assert 'as in "*"' in error.reason


@pytest.mark.parametrize(
    ("hook", "field", "words"),
    [
        ("{prompt: Hi, timeout: 301}", "timeout", "from 1 to 300"),
        ("{prompt: Hi, timeout: true}", "timeout", "whole number"),
        ("{prompt: Hi, maxRejections: 0}", "maxRejections", "from 1 to 25"),
        ("{prompt: Hi, failMode: deny}", "failMode", 'allow or block, not "deny"'),
        ("{script: exit 2}", "type", "never runs"),
        ("{type: command}", "script", "needs a script"),
        ("{type: command, script: a, command: b}", "command", "not both"),
        (f"{{type: command, script: {'é' * 32769}}}", "script", "64 KB"),
        ("{prompt: Hi, matcher: '*Write'}", "matcher", "not a valid regex"),
        ("{prompt: Hi, matcher: '((a{999}){999}){999}'}", "matcher", "repeat counts"),
        ("{prompt: rubric.md}", "prompt", "not among the files"),
    ],
    ids=lambda value: value[:40],
)
def test_a_wrong_value_opens_with_a_problem_at_its_field(hook, field, words):
    (problem,) = problems(only(f"hooks: {{PostToolUse: [{hook}]}}"))
    assert problem.path[-1] == field
    assert words in problem.message


def test_side_files_are_resolved_within_the_hook_set():
    agent = "metadata: {name: a}\nspec: {instructions: subagents/a.md, hooks: {}}"
    hook = GLOBAL | {"contentFiles": {"hook.command": "run.sh"}}
    first, second = read_hook_set(
        {
            "config/subagents/a.yaml": agent,
            "config/subagents/a.md": "The text.",
            "hooks/b.json": json.dumps(hook),
            "hooks/run.sh": "exit 2",
        }
    ).documents
    assert first.properties["instructions"] == "The text."
    assert second.hooks[0].text == "exit 2"
    assert "contentFiles" not in second.body()


def test_a_place_in_a_script_maps_to_its_line_in_the_file():
    document = only("# 🚀\nhooks:\n  Stop:\n  - type: command\n    script: |\n      a\n      b c\n")
    assert document.source.locate_within((*document.hooks[0].path, "script"), 2, 3) == (7, 9)
