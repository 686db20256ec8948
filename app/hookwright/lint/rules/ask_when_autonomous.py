"""A policy's ask holds nothing in autonomous mode.

There the service approves such calls by itself, and response plans and scheduled tasks are
autonomous unless you change them. A hook's ask needs a person in every mode, and a deny always
holds.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything

BAD = """
permissions:
  ask: [bash(az * delete *)]
"""
GOOD = BAD.replace("ask", "deny")


@rule(everything, "note", "certain")
def check(subject: LintSubject) -> Iterator[Hit]:
    if asks := subject.patterns_in("ask"):
        yield Hit(
            asks[0].document,
            ("properties", "ask"),
            "In autonomous mode, the default for response plans and scheduled tasks, these calls "
            "are approved automatically. To hold them in every mode, ask in a PreToolUse hook.",
        )
