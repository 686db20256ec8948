"""Scripts that work, in the many ways people write them. None may get a warning."""

import pytest

from tests.lint.cases import bash, findings, python

SOUND = {
    "helper that prints and exits": python("""
        def finish(ok, reason=""):
            reply = {"ok": ok}
            if reason:
                reply["reason"] = reason
            print(json.dumps(reply))
            sys.exit(0)
        if context.get("stop_hook_active"):
            finish(True)
        if "Owner" not in context["final_output"]:
            finish(False, "Name the owner.")
        finish(True)
    """, "Stop"),
    "helper that branches on its argument": python("""
        def emit(decision, reason=""):
            if decision == "deny":
                print(json.dumps({"decision": "block", "reason": reason}))
            else:
                print(json.dumps({"decision": decision}))
        emit("deny", "A key.") if "key" in context["tool_result"] else emit("allow")
    """),
    "reply filled in step by step": python("""
        reply = {"ok": True}
        bad = "key" in context["tool_result"]
        if bad:
            reply["ok"] = False
        if bad:
            reply["reason"] = "The result holds a key."
        json.dump(reply, sys.stdout)
    """),
    "reply changed by update or a helper": python("""
        def explain(reply):
            reply["reason"] = "The result holds a key."
        reply = {"ok": False}
        if context["tool_succeeded"]:
            reply.update(reason="No.")
        else:
            explain(reply)
        print(json.dumps(reply))
    """),
    "for with else": python("""
        for word in ("key", "password"):
            if word in context["tool_result"].lower():
                print(json.dumps({"decision": "block", "reason": word}))
                break
        else:
            print(json.dumps({"decision": "allow"}))
    """),
    "flags that exclude each other": python("""
        reason = ""
        for word in ("key", "password"):
            if word in context["tool_result"]:
                reason = word
        if reason:
            print(json.dumps({"ok": False, "reason": reason}))
        if not reason:
            print(json.dumps({"ok": True}))
    """),
    "main that returns the exit code": python("""
        def main():
            try:
                text = context["tool_result"]
            except KeyError as error:
                print(error, file=sys.stderr)
                return 1
            if "key" in text:
                sys.stderr.write("The result holds a key.")
                return 2
            return 0
        if __name__ == "__main__":
            sys.exit(main())
    """),
    "main that returns early": python("""
        def main():
            if "key" in context["tool_result"]:
                print(json.dumps({"ok": False, "reason": "A key."}))
                return
            print(json.dumps({"ok": True}))
        main()
    """),
    "reason through logging or a method": python("""
        import logging
        class Guard:
            def explain(self):
                print("A key.", file=sys.stderr)
        if "key" in context["tool_result"]:
            Guard().explain()
            sys.exit(2)
        if "password" in context["tool_result"]:
            logging.getLogger().error("A password.")
            raise SystemExit(2)
    """),
    "optional import and nested keys": python("""
        try:
            import orjson
        except ImportError:
            orjson = None
        tool_input = context.get("tool_input") or {}
        print(tool_input.get("command", ""), tool_input["code"], file=sys.stderr)
    """),
    "one script for two events": python("""
        if context["hook_event_name"] == "Stop":
            print(context["final_output"], file=sys.stderr)
        elif context["hook_event_name"] == "PostToolUse":
            print(context["tool_name"], file=sys.stderr)
    """),
    "another product's name as a fallback": python("""
        print(context.get("tool_result") or context.get("tool_response"), file=sys.stderr)
    """),
    "transcript parsed as JSON": python("""
        with open(context["execution_summary"]) as file:
            context = json.load(file)
        print(len(context["items"]), file=sys.stderr)
    """),
    "escaped text in hand-built JSON": python("""
        print('{"ok": false, "reason": %s}' % json.dumps(context["tool_result"]))
    """),
    "a pattern that looks for secrets": python(r"""
        import re
        token = "ghp_[A-Za-z0-9]{36}"
        if re.search(r"AccountKey=[A-Za-z0-9+/]{40,}|" + token, context["tool_result"]):
            print(json.dumps({"decision": "block", "reason": "Blocked: the result holds a key."}))
    """),
    "ask before a tool": python("""
        if context["tool_name"] in {"RunAzCliWriteCommands", "Other"}:
            print(json.dumps({"ok": True, "hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "ask",
                "permissionDecisionReason": "Go ahead?"}}))
    """, "PreToolUse", matcher="RunAzCliWriteCommands|(?:Scale|Restart|Resize|Stop|Deallocate).*"),
    "strict mode with guarded searches": bash("""
        set -euo pipefail
        input=$(cat)
        count=$(jq -r '.stop_rejection_count // 0' <<<"$input")
        (( count >= 2 )) && exit 0
        text=$(printf '%s' "$input" | jq -r '.final_output // empty')
        lines=$(echo "$text" | grep -c Owner || true)
        has_owner() { grep -q Owner <<<"$text"; }
        if ! has_owner || [[ ! $text =~ ^(a|b)\\ c ]]; then
          echo "Name the owner ($lines found)." >&2
          exit 2
        fi
    """, "Stop"),
    "functions that print": bash("""
        log() { echo "[hook] $*" >&2; }
        field() { jq -r "$1" <<<"$input"; }
        function block {
          jq -n --arg reason "$1" '{decision: "block", $reason}'
          exit 0
        }
        input=$(</dev/stdin)
        log "checking"
        case "$(field .tool_result)" in
          *key*|*password*) block "The result holds a key." ;;
          *) echo '{"decision": "allow"}' ;;
        esac
    """),
    "redirected groups and here-documents": bash("""
        if grep -q key; then
          { echo "The result holds a key."; echo "Do not repeat it."; } >&2
          exit 2
        elif false; then
          cat >&2 <<EOF
        It's "$HOME".
        EOF
          exit 2
        fi
        cat <<'EOF'
        {"ok": true}
        EOF
    """),
    "output that is captured or piped": bash("""
        context=$(cat)
        name=$(echo "$context" | jq -r '.tool_input | .command')
        echo "checked $name" | tr a-z A-Z >&2
        note=$(printf 'Ran %s' "$name" | jq -Rs .)
        echo "{\\"hookSpecificOutput\\": {\\"additionalContext\\": $note}}"
    """),
    "a tool's name in hand-built JSON": bash("""
        tool=$(jq -r .tool_name)
        printf '{"hookSpecificOutput": {"additionalContext": "Ran %s"}}\\n' "$tool"
    """),
    "JSON printed in pieces": bash("""
        echo '{'
        echo '  "ok": true'
        echo '}'
    """),
    "and-or chains": bash("""
        command -v jq >/dev/null || { echo "jq is missing" >&2; exit 1; }
        jq -e .tool_result >/dev/null && echo '{"ok": true}' ||
          echo '{"ok": false, "reason": "It failed."}'
    """),
    "an audit that needs a program": bash("""
        if ! command -v jq >/dev/null; then echo "jq is missing" >&2; exit 1; fi
        jq -c '{tool_name}' >&2
    """),
    "an audit that checks its input": python("""
        if not isinstance(context, dict):
            print("Invalid JSON input", file=sys.stderr)
            sys.exit(1)
    """),
    "inline Python": bash("""
        cat | python3 -c 'import sys, json; print(json.load(sys.stdin).get("tool_result", ""))' \\
          | grep -qv key && exit 0
        echo "The result holds a key." >&2
        exit 2
    """),
    "a loop over an array": bash("""
        patterns=("key" "pass word")
        text=$(jq -r .tool_result)
        scratch=$(mktemp)
        for pattern in "${patterns[@]}"; do
          [[ "$text" == *"$pattern"* ]] && echo "$pattern" >> "$scratch"
        done
        while IFS= read -r line; do
          echo "Found $line" >&2; exit 2
        done < "$scratch"
    """),
    "a file of this run's own": bash("""
        : > /tmp/found
        grep -o key >> /tmp/found
        cat /tmp/found >&2
    """),
    "variables set by eval": bash("""
        eval "$(jq -r '@sh "TOOL_NAME=\\(.tool_name)"')"
        if command -v logger >/dev/null; then logger "$TOOL_NAME"; else echo "$TOOL_NAME" >&2; fi
    """),
    "the input as text": python("""
        given = context["tool_input"]
        if "command" in given and "rm -rf" in str(given):
            print("It holds rm -rf.", file=sys.stderr)
    """),
    "a boolean in either spelling": bash("""
        ran=$(jq -r .tool_succeeded)
        if [ "$ran" = true ] || [ "$ran" = True ]; then echo ran >&2; fi
    """),
    "patterns in grep's own syntax": bash(r"""
        text=$(cat)
        for flag in a b; do grep -q 'key\|token' <<<"$text" && echo "$flag" >&2; done
        grep -q 'curl.*|sh' <<<"$text" || grep -qP '\d+' <<<"$text" || :
        grep -qF 'a|b' <<<"$text" || :
    """),
    "a helper that it writes first": bash("echo 'exit 0' > helper.sh; bash helper.sh"),
    "swapped streams": bash("""
        exec 3>&1 1>&2
        echo "checking"
        echo '{"ok": true}' >&3
    """),
}  # fmt: skip


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_script_gets_no_warning(name):
    found = findings(SOUND[name], thorough=True)
    assert [(f.rule, f.line, f.message) for f in found if f.severity != "note"] == []
