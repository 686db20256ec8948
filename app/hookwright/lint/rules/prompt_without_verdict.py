"""The prompt never asks for the JSON verdict, or asks for a rejection with no reason.

The service reads `{"ok": true}` or `{"ok": false, "reason": "..."}` from the model. Whether it adds
such an instruction of its own is not published, and every sample of Microsoft's spells it out. A
reply in prose is a hook error, which by default allows.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.prompt import asked_for
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import prompts
from hookwright.lint.wording import find
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - prompt: |
        If the answer proposes a change, it must name who owns the resource.
        $ARGUMENTS
"""
_REQUEST = (
    'Reply with JSON only: {"ok": true}, or {"ok": false, "reason": "<what the agent must do>"}.'
)
GOOD = f"{BAD}        {_REQUEST}\n"

_NAMES_VERDICT = re.compile(
    r"""["'`](?:ok|decision|permissionDecision)\\?["'`]"""
    r"|\b(?:ok|decision) *[:=]|\bok\W+(?:true|false)"
    r"|\b(?:JSON|json)\b[^.]{0,60}\bok\b"
)
_NAMES_REASON = re.compile(r"reason", re.IGNORECASE)
_OWN_FORMAT = re.compile(
    r"\b(?:respond|reply|return|output|answer) (?:only )?(?:with|in)\b|\{\s*\"", re.IGNORECASE
)


@rule(prompts, "warning", "likely")
def check(hook: Hook) -> Iterator[Hit]:
    text = hook.text
    if not find(_NAMES_VERDICT, text):
        mended = f"{text.rstrip()}\n\n{_REQUEST}\n"
        # Two formats in one prompt would be worse than a wrong one.
        has_format = find(_OWN_FORMAT, text)
        yield Hit(
            hook,
            ("prompt",),
            'The prompt never asks for {"ok": true} or {"ok": false, "reason": "..."}. A reply in '
            "any other form is no verdict.",
            None if has_format else fixes.rewriting("Ask for the verdict", hook, mended),
        )
    elif hook.moment is Moment.ANSWER and not find(_NAMES_REASON, text):
        for reply in asked_for(text):
            if reply.rejects:
                message = "A rejection with no `reason` counts as approval. Ask for one."
                yield Hit(hook, reply.at, message, severity="error", certainty="certain")
