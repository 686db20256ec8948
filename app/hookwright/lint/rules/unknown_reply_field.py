"""A reply has a field that the service does not read.

The service reads `ok`, `decision`, `reason` and `hookSpecificOutput`. Fields from Claude Code,
Copilot or Cursor, such as `continue` or `permission`, do nothing, and a reply with no verdict
allows. `additionalContext` and `permissionDecision` belong inside `hookSpecificOutput`, and the
latter counts only on PreToolUse.
"""

from collections.abc import Iterator

from hookwright.lint.facts.model import PERMISSION, PrintedReply
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.lint.wording import listed, short
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      command: |
        echo '{"additionalContext": "This call was logged."}'
"""
GOOD = BAD.replace("""'{""", """'{"hookSpecificOutput": {""").replace("""}'""", """}}'""")

_NESTED = ("additionalContext", "permissionDecision", "permissionDecisionReason", "hookEventName")
_KNOWN = {"ok", "decision", "reason", "hookSpecificOutput"}
_KNOWN |= {f"hookSpecificOutput.{key}" for key in _NESTED}
_VERDICT = 'Reject with `"ok": false` and a `reason`.'
_NOTE = "Use `hookSpecificOutput.additionalContext`."
_REWRITE = "A hook cannot change a tool's input or result."
_ADVICE = {
    **dict.fromkeys(_NESTED[:3], "Put it inside `hookSpecificOutput`."),
    **dict.fromkeys(("continue", "permission", "followup_message"), _VERDICT),
    **dict.fromkeys(("stopReason", "user_message", "agent_message"), "Use `reason`."),
    **dict.fromkeys(("systemMessage", "additional_context", "hook_specific_output"), _NOTE),
    **dict.fromkeys(("updatedInput", "updatedMCPToolOutput", "modifiedArgs"), _REWRITE),
    **dict.fromkeys(("modifiedResult", "updatedToolOutput", "suppressOutput"), _REWRITE),
}


@rule(everything, "warning", "likely", means_broken=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook, reply in subject.replies:
        yield from _unread(hook, reply)
        if hook.moment is not Moment.BEFORE_TOOL and PERMISSION in reply.entries:
            is_lost = not (reply.get("ok") or reply.get("decision"))
            message = f"`permissionDecision` counts only on PreToolUse. {_VERDICT}"
            yield Hit(hook, reply.at, message, severity=None if is_lost else "note")


def _unread(hook: Hook, reply: PrintedReply) -> Iterator[Hit]:
    unknown = [key for key in reply.entries if key not in _KNOWN]
    explained = [key for key in unknown if key.rpartition(".")[2] in _ADVICE]
    for key in explained:
        advice = _ADVICE[key.rpartition(".")[2]]
        yield Hit(hook, reply.at, f"The service does not read `{key}`. {advice}")
    if unknown and not explained:
        message = f"The service does not read {listed(f'`{short(key)}`' for key in unknown)}."
        if reply.entries.keys() & {"ok", "decision", PERMISSION} or reply.is_open:
            yield Hit(hook, reply.at, message, severity="note")
        else:
            yield Hit(hook, reply.at, f"{message} This reply has no verdict. {_VERDICT}")
