"""Nobody has shown this event to work here.

Microsoft documents Stop and PostToolUse. PreToolUse is used by Microsoft's recipes and has been
seen to work, but only at agent level. Start is accepted at agent level, and its input and output
are unknown. Try the hook on a live agent before you rely on it.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, hooks, rule
from hookwright.spec.document import Hook

BAD = """
hooks:
  PreToolUse:
    - {type: command, matcher: RunAzCliWriteCommands, command: exit 0}
"""
GOOD = """
metadata: {name: before-writes}
spec:
  eventType: PreToolUse
  hook: {type: command, matcher: RunAzCliWriteCommands, command: exit 0}
"""


@rule(hooks, "warning", "likely")
def check(hook: Hook) -> Iterator[Hit]:
    if hook.event in ("PreToolUse", "Start") and not hook.is_agent_level:
        yield Hit(
            hook.document,
            hook.path[:-1],
            f"{hook.event} is undocumented, and has been seen only at agent level. On a custom "
            "agent it may never fire. Make this an agent-level hook.",
        )
    elif hook.event == "Start":
        message = "Start is undocumented: what this hook receives, and what it can do, is unknown."
        yield Hit(hook.document, ("properties", "eventType"), message, None, "note", "certain")
