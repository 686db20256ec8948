"""The reason is too short to act on.

The agent sees the reason and nothing else of the hook. Given "Bad format", it can only guess, and
is rejected again. Name what is missing and the values that are allowed.
"""

import re
from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - prompt: |
        Does the answer give a severity of S1, S2 or S3?
        Reply {"ok": true} or {"ok": false, "reason": "Bad format"}
"""
GOOD = BAD.replace("Bad format", "Give the severity as S1, S2 or S3.")

_VAGUE = re.compile(
    r"(?:bad|wrong|invalid|incomplete|incorrect|failed|rejected|error|no|try again)"
    r"(?: (?:format|response|answer|output))?[.!]?",
    re.IGNORECASE,
)


@rule(everything, "note", "guess")
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook, reply in subject.replies:
        if hook.moment is not Moment.ANSWER or not reply.rejects:
            continue
        for reason in reply.constants("reason"):
            if _VAGUE.fullmatch(str(reason)):
                message = f'The agent is told only "{reason}". Say what it must change.'
                yield Hit(hook, reply.at, message)
