"""Each script here is flagged, and is then run to show that the finding is true."""

import pytest

from hookwright.lint import fix_all
from hookwright.simulation.runner import Runner
from tests.lint.cases import bash, findings, hook_set, python, rules
from tests.support import need_program

CONTEXTS = {
    "Stop": {"final_output": 'It is "4".', "stop_hook_active": False, "stop_rejection_count": 0},
    "PostToolUse": {"tool_name": "RunInTerminal", "tool_input": {}, "tool_result": 'a "key"'},
    "PreToolUse": {"tool_name": "RunInTerminal", "tool_input": {}},
}
ALLOW = "print(json.dumps({'decision': 'allow'}))"
REJECT = """print(json.dumps({"ok": False, "reason": "A key."}))"""

LOST = [
    ("rejection-without-reason", "reject_ignored", bash("""echo '{"ok":false}'""", "Stop")),
    ("rejection-without-reason", "reject_ignored", bash("echo 'Add more.'; exit 2", "Stop")),
    ("rejection-without-reason", "reject_ignored", bash("jq -n '{decision: \"block\"}'", "Stop")),
    ("rejection-without-reason", "reject_ignored", python(f"{REJECT}\nsys.exit(2)", "Stop")),
    ("rejection-without-reason", "reject_ignored", python("""
        def reject():
            print(json.dumps(dict(decision="block", reason="")))
        reject()
    """, "Stop")),
    ("exit-code", "error_allowed", bash("echo 'A key.' >&2; exit 1")),
    ("exit-code", "error_allowed", bash("grep -q Owner || { echo 'No owner.' >&2; exit 1; }")),
    ("exit-code", "error_allowed", bash("jq -r .tool_result | grep -q Owner")),
    ("exit-code", "error_allowed", python("sys.exit('A key.')")),
    ("exit-code", "error_allowed", python(f"{REJECT}\nsys.exit(1)")),
    ("exit-code", "error_allowed", python("def main():\n    return 1\nsys.exit(main())")),
    ("stray-output", "error_allowed", python(f"print('checking', context['tool_name'])\n{REJECT}")),
    ("stray-output", "error_allowed", python("print({'ok': False, 'reason': 'A key.'})")),
    ("stray-output", "error_allowed", python("print(str({'ok': False, 'reason': 'A key.'}))")),
    ("stray-output", "error_allowed", bash("""echo "{"ok": false, "reason": "A key."}" """)),
    ("stray-output", "error_allowed", python(f"""
        for word in ["key"]:
            if word in context["tool_result"]:
                {REJECT}
        print(json.dumps({{"ok": True}}))
    """)),
    ("misread-pattern", "pass", bash("if grep -q 'key|token'; then echo 'A key.' >&2; exit 2; fi")),
    ("misread-pattern", "pass", bash(r"""
        if echo 42 | grep -qE '\d+'; then echo 'A number.' >&2; exit 2; fi
    """)),
    ("misread-pattern", "pass", python(f"""
        import re
        for pattern in ["\\bkey\\b"]:
            if re.search(pattern, context["tool_result"]):
                {REJECT}
                break
    """)),
    ("unreachable-branch", "pass", python(f"if 'rm -rf' in context['tool_input']: {REJECT}")),
    ("unreachable-branch", "pass", bash("""
        if [ "$(jq -r .tool_succeeded)" = True ]; then echo 'It ran.' >&2; exit 2; fi
    """)),
    ("sandbox-limits", "error_allowed", bash("bash ./hooks/check.sh")),
    ("verdict-on-stderr", "pass", bash("""echo '{"ok": false, "reason": "A key."}' >&2""")),
    ("hand-built-json", "error_allowed", python("""
        text = context.get("tool_result", "")[:80]
        print(f'{{"ok": false, "reason": "{text}"}}')
    """)),
    ("hand-built-json", "error_allowed", bash("""
        text=$(jq -r .tool_result)
        cat <<EOF
        {"ok": false, "reason": "Found ${text}"}
        EOF
    """)),
    ("hand-built-json", "error_allowed", python("""
        print('{{"ok": false, "reason": "{}"}}'.format(context["tool_result"]))
    """)),
    ("unknown-decision", "error_allowed", bash("""echo '{"decision": "deny", "reason": "No."}'""")),
    ("unknown-decision", "error_allowed", python("print(json.dumps({'ok': 'false'}))")),
    ("unknown-decision", "error_allowed", python("""
        print(json.dumps({"decision": "reject" if context else "allow", "reason": "No."}))
    """)),
    ("unknown-decision", "pass", bash("""echo '{"decision": "ask"}'""", "PreToolUse")),
    ("unknown-reply-field", "pass", bash("""echo '{"continue": false, "stopReason": "No."}'""")),
    ("unknown-reply-field", "pass", bash("""
        echo '{"permissionDecision": "deny"}'
    """, "PreToolUse")),
    ("unknown-context-field", "pass", python(f"if context.get('final_output'): {REJECT}")),
    ("unknown-context-field", "pass", bash("""
        input=$(cat)
        if echo "$input" | jq -r '.toolResult // ""' | grep -q key; then echo No >&2; exit 2; fi
    """)),
    ("missed-input", "pass", bash("""
        tool=$(jq -r .tool_name)
        if jq -r .tool_result | grep -q key; then echo "$tool" >&2; exit 2; fi
    """)),
    ("missed-input", "pass", bash("if [[ $TOOL_RESULT == *key* ]]; then echo No >&2; exit 2; fi")),
    ("missed-input", "error_allowed", bash("""
        python3 - <<'EOF'
        import json, sys
        json.load(sys.stdin)
        EOF
    """)),
    ("unreachable-branch", "pass", python(f"sys.exit(0)\n{REJECT}")),
    ("unreachable-branch", "pass", python(f"if 'Key' in context['tool_result'].lower(): {REJECT}")),
    ("unreachable-branch", "pass", bash("""
        case $(jq -r .tool_name) in Bash) echo No >&2; exit 2 ;; esac
    """, matcher="Run.*")),
    ("swallowed-exit", "pass", bash("""
        jq -r .tool_result | while read -r line; do echo "$line" >&2; exit 2; done
        exit 0
    """)),
    ("swallowed-exit", "pass", python("""
        try:
            print("A key.", file=sys.stderr)
            sys.exit(2)
        except:
            pass
    """)),
    ("set-e", "error_allowed", bash("set -e\nfound=$(grep Owner)\necho \"No $found\" >&2\nexit 2")),
    ("set-e", "error_allowed", bash("set -eo pipefail\nn=$(grep Z | wc -l)\necho $n >&2\nexit 2")),
    ("set-e", "error_allowed", bash("set -e\nn=0\n((n++))\necho $n >&2\nexit 2")),
    ("explicit-allow", "explicit_allow", python(ALLOW, "PreToolUse")),
    ("python-syntax", "error_allowed", python("print('a'")),
]  # fmt: skip


@pytest.fixture
def verdict(sandbox):
    need_program("jq")

    def run(text, **changes):
        [hook] = hook_set(text).hooks
        return Runner(sandbox).run(hook, CONTEXTS[hook.event] | changes, "").verdict

    return run


@pytest.mark.parametrize(("rule", "expected", "text"), LOST, ids=[case[0] for case in LOST])
def test_a_flagged_script_really_loses_its_verdict(verdict, rule, expected, text):
    assert rule in rules(text)
    assert verdict(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        bash(
            "jq -r .final_output | grep -q Owner && exit 0\necho No >&2\nexit 2",
            "Stop",
            maxRejections=2,
        ),
        bash("grep -q Owner || { echo No >&2; exit 1; }", "Stop", maxRejections=2),
        python(f"if 'Owner' not in context['final_output']: {REJECT}", "Stop", maxRejections=2),
    ],
)
def test_the_fixed_script_still_judges_and_gives_up_at_the_authors_limit(verdict, text):
    fixed = fix_all(hook_set(text), unsafe=True)["hook.yaml"]
    assert findings(fixed, thorough=True) == []
    assert verdict(fixed, stop_rejection_count=1) == "reject"
    assert verdict(fixed, stop_rejection_count=2) == "pass"
    assert verdict(fixed, final_output="Owner: the web team") == "pass"


def test_an_explicit_allow_is_fixed_into_no_objection(verdict):
    text = python(ALLOW, "PreToolUse")
    assert verdict(fix_all(hook_set(text), unsafe=True)["hook.yaml"]) == "pass"
