"""`maxRejections` has no effect on this hook.

It applies to prompt hooks on Stop, and to nothing else. A command Stop hook must count for itself,
by reading `stop_rejection_count`.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript, is_runnable
from hookwright.lint.subject import hooks
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - type: command
      maxRejections: 2
      script: |
        #!/usr/bin/env python3
        import json, sys
        context = json.load(sys.stdin)
        if "Owner:" not in context["final_output"]:
            print(json.dumps({"ok": False, "reason": "Add a line that starts with Owner:"}))
"""
GOOD = BAD.replace("      maxRejections: 2\n", "").replace(
    'if "Owner:"', 'if context["stop_rejection_count"] < 2 and "Owner:"'
)

_FIELD = ("maxRejections",)


@rule(hooks, "error", "certain")
def check(hook: Hook) -> Iterator[Hit]:
    judges_answers = hook.moment is Moment.ANSWER
    is_capped = judges_answers and not hook.is_command
    if "maxRejections" not in hook.fields or is_capped:
        return
    message = "`maxRejections` caps prompt Stop hooks only, so it has no effect here."
    script = HookScript(hook) if judges_answers and is_runnable(hook) else None
    if not judges_answers or (script and script.has_loop_guard):
        removal = fixes.safe(fixes.removing(hook, _FIELD))
        yield Hit(hook, _FIELD, message, removal, severity="warning")
    elif script and script.endless_rejection:
        limit = hook.get("maxRejections")
        title = f"Stop after {limit} rejections in the script"
        guard = fixes.rewriting(title, hook, script.guarded(script.text, limit))
        message += " This script can reject for ever. Have it check `stop_rejection_count`."
        yield Hit(hook, _FIELD, message, fixes.then_removing(guard, hook, _FIELD))
    else:
        yield Hit(hook, _FIELD, message, severity="warning")
