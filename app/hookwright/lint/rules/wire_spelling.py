"""A key or value is spelt, or placed, in a way that the API does not use.

Microsoft's labs write `event_type`, `on-demand` and `Block`; the API has `eventType`, `onDemand`
and `block`. Hookwright converts these as it reads, so nothing is wrong when you push with it. Sent
with another tool, the field may be refused or silently dropped.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.findings import Fix
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import documents
from hookwright.spec.document import Document
from hookwright.spec.spelling import Conversion
from hookwright.spec.tree import value_at

BAD = """
metadata: {name: audit}
spec:
  event_type: Stop
  activation_mode: on-demand
  hook: {type: command, command: exit 0, fail_mode: Block}
"""
GOOD = """
metadata: {name: audit}
spec:
  eventType: Stop
  activationMode: onDemand
  hook: {type: command, command: exit 0, failMode: block}
"""


@rule(documents, "note", "observed")
def check(document: Document) -> Iterator[Hit]:
    if document.dialect == "v1":  # The older API has spellings of its own.
        return
    for each in document.conversions:
        if each.part != "side file":
            yield Hit(
                document,
                each.path,
                f"The API has `{each.wire}` for `{each.written}`. Hookwright converts it; "
                "other tools may not.",
                fixes.safe(_fix(document, each)),
            )


def _fix(document: Document, conversion: Conversion) -> Fix | None:
    path = conversion.path
    if conversion.part == "key":
        return fixes.renaming(document, path, conversion.wire)
    if conversion.part == "value":
        value = value_at(document.body(), path)
        return fixes.setting(f"Write `{conversion.wire}`", document, path, value)
    return fixes.moving_into_hook(document, str(path[-1]), conversion.written)
