"""A Stop prompt demands something that the agent may be unable to give.

A rejection goes to the agent, not to a person, and nobody can answer until the agent has stopped.
A prompt that waits for approval, or accepts only a success, can therefore refuse an honest
"awaiting your approval" or "not fixed, escalated" until the cap. Let those answers pass.
"""

import re
from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import prompts
from hookwright.lint.wording import find
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - prompt: |
        Reject the answer until a human has approved the change.
        Reply {"ok": true} or {"ok": false, "reason": "..."}
"""
GOOD = BAD.replace(
    "Reject the answer until a human has approved the change.",
    "If the answer proposes a change, it must end by asking whether to go ahead.",
)

_WAITS = re.compile(
    r"\buntil (?:a |an |the )?(?:human|person|user|operator)\b[^.\n]{0,40}(?:approv|sign|confirm)"
    r"|\bask the user to (?:reply|approve|confirm)",
    re.IGNORECASE,
)
_SUCCESS_ONLY = re.compile(
    r"\b(?:accept|approve|pass) only (?:if|when)\b[^.\n]{0,60}\b(?:is|are|was|been) "
    r"(?:healthy|resolved|fixed|mitigated|recovered)",
    re.IGNORECASE,
)
_WAY_OUT = re.compile(r"escalat|awaiting|could not|unable", re.IGNORECASE)


@rule(prompts, "note", "guess")
def check(hook: Hook) -> Iterator[Hit]:
    if hook.moment is not Moment.ANSWER or find(_WAY_OUT, hook.text):
        return
    if found := find(_WAITS, hook.text):
        yield Hit(
            hook,
            found[0],
            "A rejection goes to the agent, and no person can answer until it stops. Let an "
            "answer that asks for approval pass.",
        )
    if found := find(_SUCCESS_ONLY, hook.text):
        message = "An honest report of failure can never pass this. Accept an escalation too."
        yield Hit(hook, found[0], message)
