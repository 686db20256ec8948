"""Empty hooks that are already wired up: each reads its context and shows how to object."""

from typing import Any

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


def text(kind: str, event: str) -> str:
    return {
        "prompt": _PROMPT,
        "script": _PYTHON % (_PYTHON_STOP if event == "Stop" else _PYTHON_TOOL),
        "bash": _BASH % (_BASH_STOP if event == "Stop" else _BASH_TOOL),
        "command": "exit 0",
    }[kind]


def hook(kind: str, event: str) -> dict[str, Any]:
    return {
        "type": "prompt" if kind == "prompt" else "command",
        **({} if event == "Stop" else {"matcher": "|".join(COMMAND_TOOLS)}),
        "timeout": 30,
        "script" if kind == "bash" else kind: text(kind, event),
    }
