"""An allow before a tool skips access policies and approvals.

Microsoft documents that a hook's allow overrides tool policies, a global deny included. Which
replies count as that allow is not published, so treat `decision: allow` and
`permissionDecision: allow` as if they do. To raise no objection, print `{"ok": true}` or nothing.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.model import PERMISSION
from hookwright.lint.rule import Hit, LintSubject, everything, rule
from hookwright.lint.script import HookScript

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

_ALLOW = r"""\{(\s*)(\\?["'])decision\2(: *)\2allow\2(?=\s*[,}])"""


@rule(everything, "warning", "likely")
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook, reply in subject.replies:
        if hook.event == "PreToolUse" and "allow" in (
            *reply.get("decision"),
            *reply.get(PERMISSION),
        ):
            text = None
            if hook.is_command and "ok" not in reply.entries:
                true = "True" if hook.language == "python" else "true"
                lead = "()" if hook.language == "python" else r"""(echo +["'])"""
                pattern = lead + _ALLOW.replace(r"\2", r"\3")
                text = HookScript(hook).patched(reply.at, pattern, rf"\1{{\2\3ok\3\4{true}")
            yield Hit(
                hook,
                reply.at,
                "On PreToolUse an allow can skip access policies and approvals, even a global "
                'deny. To raise no objection, reply {"ok": true}.',
                fixes.rewriting("Raise no objection instead", hook, text),
            )
