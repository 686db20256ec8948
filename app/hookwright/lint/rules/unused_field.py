"""A field has no effect on this type of hook, or on this event.

A Stop hook has no tool to match, so its `matcher` narrows nothing. A command hook has no `model`
and no `prompt`, and a prompt hook runs no `script`. Remove the field, or change the type or event.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import hooks
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - {type: command, matcher: RunInTerminal, command: exit 0}
"""
GOOD = BAD.replace("matcher: RunInTerminal, ", "")


@rule(hooks, "warning", "certain")
def check(hook: Hook) -> Iterator[Hit]:
    if hook.moment is Moment.ANSWER and hook.matcher:
        message = "A Stop hook sees every answer, whatever its `matcher`."
        if hook.matcher in ("*", ".*"):
            fix = fixes.safe(fixes.removing(hook, ("matcher",)))
            yield Hit(hook, ("matcher",), message, fix, severity="note")
        else:
            yield Hit(hook, ("matcher",), f"{message} To watch tools, use PostToolUse.")
    if hook.is_command and hook.fields.get("model"):
        message = "A command hook uses no `model`."
        yield Hit(
            hook, ("model",), message, fixes.safe(fixes.removing(hook, ("model",))), severity="note"
        )
    for name in ("prompt",) if hook.is_command else ("script", "command"):
        if hook.fields.get(name) and hook.text.strip():
            message = f"This is a {hook.get('type')} hook, so its `{name}` is never used."
            yield Hit(hook, (name,), f"{message} Make it a hook of its own.")
