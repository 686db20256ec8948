"""A value is missing, of the wrong type or outside the service's limits.

This covers names, events, `type`, `failMode`, `activationMode`, a `timeout` outside 1 to 300,
`maxRejections` outside 1 to 25, a script over 64 KB, and a hook with both `command` and `script`
or with nothing to run. The document cannot be pushed until the value is mended.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything

BAD = """
hooks:
  Stop:
    - {type: command, command: exit 0, timeout: 600}
"""
GOOD = BAD.replace("600", "60")


@rule(everything, "error", "certain", can_be_ignored=False)
def check(subject: LintSubject) -> Iterator[Hit]:
    for document, problem in subject.problems:
        if problem.topic == "value":
            yield Hit(document, problem.path, problem.message)
