"""Empty hooks that are already wired up: each reads its context and shows how to object."""

from typing import Any, assert_never

from hookwright.spec.events import HookEvent, Moment
from hookwright.spec.tools import COMMAND_TOOLS

KINDS = {"prompt": "Prompt", "script": "Python script", "bash": "Bash script", "command": "Command"}

_PROMPT = """\
Say here when this check applies, and what it requires. Accept everything else.

$ARGUMENTS

Reply with one JSON object and nothing else.
To accept: {"ok": true}
To reject: {"ok": false, "reason": "<what the agent should do instead>"}
"""
_PYTHON = """\
#!/usr/bin/env python3
import json
import sys

context = json.load(sys.stdin)
%s
if "TODO" in text:
    print(json.dumps({"ok": False, "reason": "Remove 'TODO'."}))
"""
_PYTHON_STOP = """\
if context.get("stop_rejection_count", 0) >= 3:
    sys.exit(0)  # Nothing else ends a script's loop of rejections.

text = context.get("final_output", "")"""
_PYTHON_TOOL = 'text = str(context.get("tool_input", {}).get("command", ""))'
_BASH = """\
#!/bin/bash
context=$(cat)
%s
if [[ $text == *TODO* ]]; then
  echo "Remove 'TODO'." >&2
  exit 2
fi
"""
_BASH_STOP = """\
# Nothing else ends a script's loop of rejections.
if [ "$(jq '.stop_rejection_count // 0' <<< "$context")" -ge 3 ]; then exit 0; fi

text=$(jq -r '.final_output // ""' <<< "$context")"""
_BASH_TOOL = """text=$(jq -r '.tool_input.command // ""' <<< "$context")"""
_PROMPT_START = """\
Say here what the agent should be told as a thread begins.

$ARGUMENTS

Reply with one JSON object and nothing else:
{"ok": true, "hookSpecificOutput": {"additionalContext": "<what the agent should know>"}}
"""
_PYTHON_START = """\
#!/usr/bin/env python3
import json

note = "Say here what the agent should know as a thread begins."
print(json.dumps({"ok": True, "hookSpecificOutput": {"additionalContext": note}}))
"""
_BASH_START = """\
#!/bin/bash
note="Say here what the agent should know as a thread begins."
jq -n --arg note "$note" '{ok: true, hookSpecificOutput: {additionalContext: $note}}'
"""


def text(kind: str, event: HookEvent) -> str:
    match event.moment:
        case Moment.ANSWER:
            prompt, python, bash = _PROMPT, _PYTHON % _PYTHON_STOP, _BASH % _BASH_STOP
        case Moment.BEFORE_TOOL | Moment.AFTER_TOOL:
            prompt, python, bash = _PROMPT, _PYTHON % _PYTHON_TOOL, _BASH % _BASH_TOOL
        case Moment.THREAD_START:
            prompt, python, bash = _PROMPT_START, _PYTHON_START, _BASH_START
        case _:
            assert_never(event.moment)
    return {"prompt": prompt, "script": python, "bash": bash, "command": "exit 0"}[kind]


def hook(kind: str, event: HookEvent) -> dict[str, Any]:
    fields: dict[str, Any] = {"type": "prompt" if kind == "prompt" else "command"}
    if event.has_matcher:
        fields["matcher"] = "|".join(COMMAND_TOOLS)
    text_field = "script" if kind == "bash" else kind
    return fields | {"timeout": 30, text_field: text(kind, event)}
