"""The service accepts this field and never stores it.

`permissionDecision` beside a hook denies nothing and asks nobody. It counts only in what a
PreToolUse script prints, as `hookSpecificOutput.permissionDecision`. `enabled: true` is harmless,
but suggests a switch that does not exist.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.model import PERMISSION
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript, is_runnable
from hookwright.lint.subject import hooks
from hookwright.lint.wording import short
from hookwright.spec.document import Hook

BAD = """
metadata: {name: no-deletes}
spec:
  eventType: PreToolUse
  permissionDecision: deny
  hook: {type: command, matcher: RunAzCliWriteCommands, command: exit 0}
"""
GOOD = """
metadata: {name: no-deletes}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: |
      if grep -qw delete; then echo 'Describe the deletion instead.' >&2; exit 2; fi
"""


@rule(hooks, "warning", "observed", means_broken=True)
def check(hook: Hook) -> Iterator[Hit]:
    document = hook.document
    holders = [(hook.path, hook.fields)]
    if hook.is_agent_level:
        holders.append((("properties",), document.properties))
    for path, values in holders:
        if values.get("enabled") is True:
            place = (*path, "enabled")
            message = "The service drops `enabled`. The hook is on with or without it."
            yield Hit(
                document,
                place,
                message,
                fixes.safe(fixes.removing(document, place)),
                severity="note",
            )
        if decision := values.get("permissionDecision"):
            yield Hit(
                document,
                (*path, "permissionDecision"),
                f"The service drops `permissionDecision`, so `{short(decision)}` has no effect "
                "here. Only what the hook replies counts.",
                severity="note" if _is_in_reply(hook, decision) else None,
            )


def _is_in_reply(hook: Hook, decision: object) -> bool:
    if not is_runnable(hook):
        return False
    facts = HookScript(hook).facts
    is_printed = any(decision in reply.get(PERMISSION) for reply in facts.replies)
    return is_printed or (decision == "deny" and bool(facts.rejections))
