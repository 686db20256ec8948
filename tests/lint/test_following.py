"""What lint follows in a script, and what it says where it cannot."""

import pytest

from hookwright.lint import can_object
from tests.lint.cases import bash, findings, hook_set, python, rules

NO_REASON = """echo '{"ok": false}'"""
BLOCK = "echo 'It failed.' >&2; exit 2"
PYTHON_BLOCK = 'print(json.dumps({"ok": False, "reason": "It failed."}))'


@pytest.mark.parametrize(
    "before",
    [
        "exec 2>/dev/null",
        "exec 3>&1",
        'name=$(case "$HOME" in /root) echo a ;; *) echo b ;; esac)',
        'text="${HOME//\\}/x}"',
        "words=(a 'b)' c)",
        "select name in a b; do break; done",
        "for name do :; done",
        "x=$(cat <<END\na) b\nEND\n)",
        "cat <<END >&2; :\nit's $HOME\nEND",
        "[[ $HOME =~ ^(a|b)$ ]] && :",
        "echo a | tr a b | tr b c >&2\n: >/dev/null",
        "if [ a = b -o \\( a = c \\) ]; then :; fi",
        "name='é'; : \"$name\" $'a\\'b'",
        "function two.words() { :; }",
    ],
)
def test_valid_bash_before_an_error_does_not_hide_it(before):
    assert "rejection-without-reason" in rules(bash(f"{before}\n{NO_REASON}", "Stop"))


def test_a_verdict_is_followed_through_exec():
    reject = """echo '{"ok": false, "reason": "A key."}'"""
    assert rules(bash(f"exec >/tmp/hook.log\n{reject}")) == ["verdict-on-stderr"]
    assert rules(bash(f"exec 3>&1 >/dev/null\necho checking\n{reject} >&3")) == []
    assert rules(bash(f"exec 2>/dev/null\n{BLOCK}")) == ["rejection-without-reason"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (bash(f"exec > >(tee /dev/null)\n{NO_REASON}"), "This script was not analysed"),
        (bash(f'[ "$HOME" ] && exec >/dev/null\n{NO_REASON}'), "only some runs"),
        (bash("echo 'never closed"), "not valid bash"),
        (bash("python3 -c 'print(1)'"), "what `python3` runs"),
        (bash("trap 'exit 0' EXIT\nexit 2"), "this trap"),
        (bash("$(jq -r .tool_name)"), "worked out at run time"),
        (python("exec(context['tool_name'])"), "what `exec` runs"),
        (python("class A:\n    def run(self):\n        sys.exit(2)\nA().run()"), "`run`"),
    ],
)
def test_what_was_not_followed_is_named(text, words):
    [finding] = findings(text)
    assert finding.rule == "not-analysed" and words in finding.message
    assert can_object(hook_set(text).hooks[0]) is None


@pytest.mark.parametrize(
    "text",
    [
        bash(f"if jq -e '.tool_succeeded == false' >/dev/null; then {BLOCK}; fi"),
        bash(f"if ! jq -e .tool_succeeded >/dev/null; then {BLOCK}; fi"),
        bash(
            f"in=$(cat)\necho \"$in\" | jq -e '.tool_succeeded|not' >&2 && {{ {BLOCK}; }}\nexit 0"
        ),
        bash(f"jq -e .tool_succeeded >/dev/null && exit 0\n{BLOCK}"),
        bash(f'if [ "$(jq .tool_succeeded)" != true ]; then {BLOCK}; fi'),
        bash(f"case $(jq -r .tool_succeeded) in false) {BLOCK} ;; esac"),
        bash(f"if jq -r .tool_succeeded | grep -q false; then {BLOCK}; fi"),
        python(f"if not context.get('tool_succeeded', True): {PYTHON_BLOCK}"),
        python(f"if context['tool_name'] and context['tool_succeeded'] is False: {PYTHON_BLOCK}"),
        python(f"if context['tool_succeeded']: sys.exit(0)\n{PYTHON_BLOCK}"),
    ],
)
def test_a_branch_for_a_failed_tool_never_runs(text):
    [finding] = findings(text)
    assert finding.rule == "unreachable-branch" and "has succeeded" in finding.message


@pytest.mark.parametrize(
    "text",
    [
        bash(f"jq -e .tool_succeeded >/dev/null || exit 0\n{BLOCK}"),
        bash(f"if jq -e '.tool_succeeded == false or .tool_name' >&2; then {BLOCK}; fi"),
        bash(f'if [[ $(jq .tool_succeeded) == false || -n "$HOME" ]]; then {BLOCK}; fi'),
        python(f"if not context['tool_succeeded']: sys.exit(0)\n{PYTHON_BLOCK}"),
        python(f"if not context['tool_succeeded'] or context['tool_name']: {PYTHON_BLOCK}"),
    ],
)
def test_a_rejection_that_a_tool_which_succeeded_can_reach_is_left_alone(text):
    assert findings(text) == []
    assert can_object(hook_set(text).hooks[0]) is True


def test_a_script_that_only_logs_cannot_object():
    assert can_object(hook_set(bash("jq -r .tool_name >&2")).hooks[0]) is False
