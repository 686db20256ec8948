"""Another hook's larger `maxRejections` wins over this one.

The service keeps one count for the turn, and takes the largest limit among the prompt Stop hooks.
Give them all the same number.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import documents
from hookwright.spec.document import Document
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - maxRejections: 1
      prompt: 'Is there a summary? Reply {"ok": true} or {"ok": false, "reason": "..."}'
    - maxRejections: 9
      prompt: 'Is there an owner? Reply {"ok": true} or {"ok": false, "reason": "..."}'
"""
GOOD = BAD.replace("9", "1")


@rule(documents, "warning", "certain")
def check(document: Document) -> Iterator[Hit]:
    judged = [
        hook for hook in document.hooks if hook.moment is Moment.ANSWER and not hook.is_command
    ]
    if not judged:
        return
    largest = max(judged, key=lambda hook: hook.get("maxRejections"))
    limit, is_stated = largest.get("maxRejections"), "maxRejections" in largest.fields
    for hook in judged:
        if "maxRejections" in hook.fields and hook.get("maxRejections") < limit:
            yield Hit(
                hook,
                ("maxRejections",),
                f"The limit will be {limit}, not {hook.get('maxRejections')}: the largest applies, "
                f"and {largest.id} {'has' if is_stated else 'defaults to'} {limit}.",
                certainty=None if is_stated else "likely",
            )
