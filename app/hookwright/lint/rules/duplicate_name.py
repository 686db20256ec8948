"""Two documents have one name, so the second replaces the first.

The service stores hooks and agents by name. In one file this is an error. Between files in one
folder it is a note, since they may be meant for different agents. Other folders are not compared.
"""

import posixpath
from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.lint.wording import short
from hookwright.spec.document import Document

BAD = """
metadata: {name: audit}
spec: {eventType: Stop, hook: {type: command, command: exit 0}}
---
metadata: {name: audit}
spec: {eventType: PostToolUse, hook: {type: command, matcher: "*", command: exit 0}}
"""
GOOD = BAD.replace("audit", "audit-answers", 1)


@rule(everything, "error", "observed")
def check(subject: LintSubject) -> Iterator[Hit]:
    latest: dict[tuple[str, str, str], Document] = {}
    for document in subject.hook_set.documents:
        source = document.source
        # One curl command after another is how a document is updated.
        if not document.named or source.is_excerpt:
            continue
        key = (posixpath.dirname(source.path), document.kind, document.name)
        other, latest[key] = latest.get(key), document
        if other and other.properties != document.properties:
            place = f"{posixpath.basename(other.source.path)}:{other.source.locate(('name',)).line}"
            yield Hit(
                document,
                ("name",),
                f"`{short(document.name)}` is also the name at {place}. On one agent, only one "
                "of the two can exist.",
                severity=None if other.source.path == source.path else "note",
            )
