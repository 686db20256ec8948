"""A prompt hook on PreToolUse has never been seen to block.

A user who tried one on a live agent saw the write go through, with no record of the hook, while the
agent claimed that it had been approved. Command hooks on this event have been seen to block and to
ask, and Microsoft has moved its recipes over to them.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import prompts
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
metadata: {name: ask-first}
spec:
  eventType: PreToolUse
  hook:
    matcher: RunAzCliWriteCommands
    prompt: 'Is this change safe? Reply {"ok": true} or {"ok": false, "reason": "..."}'
"""
GOOD = """
metadata: {name: ask-first}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: |
      jq -n '{ok: true, hookSpecificOutput: {permissionDecision: "ask"}}'
"""


@rule(prompts, "warning", "observed", means_broken=True)
def check(hook: Hook) -> Iterator[Hit]:
    if hook.moment is Moment.BEFORE_TOOL:
        yield Hit(
            hook,
            ("type",),
            "No prompt hook has been seen to block a tool on a live agent, and one was seen not "
            "to. Use a command hook for this guard, or a pattern in the tool access policy.",
        )
