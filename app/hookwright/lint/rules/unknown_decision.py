"""A verdict has a value that the service does not know.

`decision` is `allow` or `block`, and `ok` is a boolean. To ask a person before a tool runs, set
`hookSpecificOutput.permissionDecision` to `ask`: on a live agent, a top-level `decision: ask` was
logged as allowed.
"""

from collections.abc import Iterator

from hookwright.lint.facts.model import PERMISSION
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.lint.wording import short

BAD = """
metadata: {name: ask-first}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: |
      echo '{"decision": "ask"}'
"""
GOOD = BAD.replace('{"decision": "ask"}', '{"hookSpecificOutput": {"permissionDecision": "ask"}}')

_ASKING = f"To ask a person, set `{PERMISSION}` to ask, on PreToolUse."


@rule(everything, "error", "likely")
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook, reply in subject.replies:
        for value in reply.constants("decision"):
            if value not in ("allow", "block"):
                advice = _ASKING if value == "ask" else "The verdict is lost."
                message = f"`decision` is allow or block, not `{short(value)}`. {advice}"
                yield Hit(hook, reply.at, message, certainty="observed" if value == "ask" else None)
        for value in reply.constants("ok"):
            if not isinstance(value, bool):
                message = f"`ok` is true or false, without quotes, not {short(repr(value))}."
                yield Hit(hook, reply.at, message)
        for value in reply.constants(PERMISSION):
            if value not in ("allow", "deny", "ask"):
                message = f"`permissionDecision` is allow, deny or ask, not `{short(value)}`."
                yield Hit(hook, reply.at, message)
