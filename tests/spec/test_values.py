import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookwright.spec import emit, values
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.matcher import matches
from hookwright.spec.problems import problems

PYTHON = "#!/usr/bin/env python3\n"
AWKWARD = st.text("a '\"`$(){};\\\n#*é-", max_size=12)


def resolved(hook, files=None, **given_values):
    project = emit.dump({"environments": {"dev": {"values": given_values}}})
    document = emit.dump({"name": "g", "eventType": "PreToolUse", "hook": hook})
    hook_set = read_hook_set({"hookwright.yaml": project, "g.yaml": document} | (files or {}))
    return hook_set.require_readable().for_environment("dev").hooks[0]


def script(text, **more):
    return resolved({"type": "command", "matcher": "*", "script": text}, **more)


def messages(hook):
    return " ".join(problem.message for problem in problems(hook.document))


def printed(*command):
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


@settings(max_examples=25)
@given(st.lists(AWKWARD, max_size=3))
def test_a_value_reaches_python_as_data(value):
    module = {"shared.py": "NAMES = '${{names}}'\n"}
    text = 'import json, shared\nprint(json.dumps(["${{ names }}", shared.NAMES]))\n'
    hook = script(PYTHON + text, files=module, names=value)
    assert json.loads(printed(sys.executable, "-I", "-c", hook.text)) == [value, value]


@settings(max_examples=40)
@given(AWKWARD, st.lists(AWKWARD, max_size=3))
def test_a_value_reaches_bash_as_data(one, many):
    text = 'x="${{ one }}"\nys=("${{ many }}")\nprintf "%s\\0" "$x" --a="${{ one }}" "${ys[@]}"\n'
    hook = script(text, one=one, many=many)
    assert hook.text.count("\n") == text.count("\n")
    assert printed("bash", "-c", hook.text).split("\0")[:-1] == [one, f"--a={one}", *many]


@pytest.mark.parametrize(
    "text",
    [
        PYTHON + 'x = "rg-${{ v }}"',
        PYTHON + "x = 'say \"${{ v }}\"'",
        PYTHON + 'x = """\n"${{ v }}"\n"""',
        PYTHON + 'x = f"${{ v }}"',
        PYTHON + "x = ${{ v }}",
        "echo ${{ v }}",
        'echo "a "${{ v }}" b"',
        "python3 -c 'print(\"${{ v }}\")'",
        'cat <<END\n"${{ v }}"\nEND',
        'echo `echo "${{ v }}"`',
        'echo $(( "${{ v }}" ))',
        '[[ 1 -gt "${{ v }}" ]]',
        '"${{ v }}" now',
        'eval "${{ v }}"',
        'bash -c "${{ v }}"',
        'x="${{ list }}"',
        '[[ $x == "${{ list }}" ]]',
    ],
)
def test_a_value_is_never_put_where_it_could_become_code(text):
    hook = script(text, v="MARK", list=["MARK", "b"])
    assert "MARK" not in hook.text
    assert [problem.topic for problem in problems(hook.document)] == ["project value"]


def test_a_number_may_be_compared_in_bash():
    assert script('[[ $n -gt "${{ most }}" ]]', most=3).text == "[[ $n -gt 3 ]]"


def test_a_whole_field_keeps_the_type_and_a_prompt_gets_text():
    hook = {"matcher": "*", "timeout": "${{ wait }}", "prompt": "Spare ${{ groups }}, $${{ x }}."}
    filled = resolved(hook, wait=45, groups=["rg-a", "rg-b"])
    assert (filled.get("timeout"), filled.text) == (45, "Spare rg-a, rg-b, ${{ x }}.")
    assert messages(filled) == ""


@pytest.mark.parametrize(
    ("value", "matched"), [(["a.b", "c"], ["a.b", "c"]), ("a.b", ["a.b"]), ("*", []), ([], [])]
)
def test_a_value_in_a_matcher_matches_only_itself(value, matched):
    matcher = resolved({"matcher": "${{ tools }}", "prompt": "p"}, tools=value).matcher
    assert [tool for tool in ("a.b", "axb", "c", "") if matches(matcher, tool)] == matched


def test_a_value_is_spelt_as_the_service_wants_it():
    fields = {"matcher": "*", "prompt": "p", "timeout": "${{ wait }}", "failMode": "${{ mode }}"}
    hook = resolved(fields, wait="45", mode="Block")
    assert (hook.get("timeout"), hook.get("failMode")) == (45, "block")


def test_a_value_is_not_read_again():
    hook = resolved({"matcher": "*", "prompt": "${{ a }}"}, a="${{ b }}", b="x")
    assert (hook.text, messages(hook)) == ("${{ b }}", "")


def test_a_value_cannot_bring_the_context_into_a_prompt():
    assert "$ARGUMENTS" in messages(
        resolved({"matcher": "*", "prompt": "${{ a }}"}, a="$ARGUMENTS")
    )


def test_a_missing_value_is_the_fields_one_problem():
    hook = resolved({"matcher": "*", "prompt": "p", "timeout": "${{ wiat }}"}, wait=5)
    assert messages(hook) == "`wiat` has no value in dev. Did you mean `wait`?"


@pytest.mark.parametrize(("prompt", "count"), [("${{ groups }}", 1), ("${{ secrets.TOKEN }}", 0)])
def test_outside_a_project_only_a_plain_name_is_a_placeholder(prompt, count):
    hook_set = read_hook_set({"a.yaml": emit.dump({"hooks": {"Stop": [{"prompt": prompt}]}})})
    for each in (hook_set, hook_set.for_environment()):
        assert len(problems(each.documents[0])) == count


@given(st.text("${} a", max_size=14))
def test_escaped_text_resolves_to_itself(text):
    assert values.fill(values.escape(text), None) == text
