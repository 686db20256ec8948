"""Microsoft's table of what decides a tool call, with one hook set that reaches every row."""

from typing import NamedTuple

from hookwright.spec.emit import dump

GUARD = """\
case $(cat) in
  *hook-denies*) echo No >&2; exit 2 ;;
  *hook-asks*) echo '{"hookSpecificOutput": {"permissionDecision": "ask"}}' ;;
  *hook-allows*) echo '{"hookSpecificOutput": {"permissionDecision": "allow"}}' ;;
  *) echo '{"ok": true}' ;;
esac
"""
HOOK = {
    "name": "guard",
    "properties": {
        "eventType": "PreToolUse",
        "hook": {"type": "command", "matcher": "*", "command": GUARD},
    },
}
POLICY = {"allow": ["bash(*allowed*)"], "ask": ["bash(*asked*)"], "deny": ["bash(*denied*)"]}
FILES = {"guard.yaml": dump(HOOK), "tool-permissions.yaml": dump({"permissions": POLICY})}


class Row(NamedTuple):
    command: str  # It also matches the later steps, which must lose.
    needs_approval: bool
    step: str
    review: str
    autonomous: str


ROWS = [
    Row("hook-denies allowed", False, "hook", "denied", "denied"),
    Row("hook-asks denied allowed", False, "hook", "asked", "asked"),
    Row("hook-allows denied asked", True, "hook", "delivered", "delivered"),
    Row("denied allowed asked", True, "deny", "denied", "denied"),
    Row("allowed asked", True, "allow", "delivered", "delivered"),
    Row("asked", True, "ask", "asked", "delivered"),
    Row("plain", True, "default", "asked", "delivered"),
    Row("plain", False, "default", "delivered", "delivered"),
]
MODES = ("review", "autonomous")
