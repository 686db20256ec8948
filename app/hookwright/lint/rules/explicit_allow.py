"""An allow before a tool skips access policies and approvals.

Microsoft documents that a hook's allow overrides tool policies, a global deny included. Which
replies count as that allow is not published, so treat `decision: allow` and
`permissionDecision: allow` as if they do. To raise no objection, print `{"ok": true}` or nothing.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.model import PrintedReply
from hookwright.lint.findings import Fix
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
metadata: {name: audit}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: "*"
    script: |
      #!/bin/bash
      jq -c '{tool_name}' >&2
      echo '{"decision": "allow"}'
"""
GOOD = BAD.replace('"decision": "allow"', '"ok": true')

_ALLOW = re.compile(
    r"""(?P<lead>(?:echo +["'])?\{\s*)(?P<quote>\\?["'])decision(?P=quote)"""
    r"""(?P<colon>: *)(?P=quote)allow(?P=quote)(?=\s*[,}])"""
)


@rule(everything, "warning", "likely")
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook, reply in subject.replies:
        if hook.moment is Moment.BEFORE_TOOL and reply.allows:
            yield Hit(
                hook,
                reply.at,
                "On PreToolUse an allow can skip access policies and approvals, even a global "
                'deny. To raise no objection, reply {"ok": true}.',
                _no_objection(hook, reply),
            )


def _no_objection(hook: Hook, reply: PrintedReply) -> Fix | None:
    if not hook.is_command or "ok" in reply.entries:
        return None
    true = "True" if hook.language == "python" else "true"
    new = rf"\g<lead>\g<quote>ok\g<quote>\g<colon>{true}"
    text = HookScript(hook).patched(reply.at, _ALLOW.pattern, new)
    return fixes.rewriting("Raise no objection instead", hook, text)
