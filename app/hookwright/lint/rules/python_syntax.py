"""The Python script, or a module that it imports, does not compile.

Every run is then a hook error, and `failMode` decides, which by default allows.
"""

import sys
from collections.abc import Iterator

from hookwright.lint.code import authored_files
from hookwright.lint.facts import facts_about
from hookwright.lint.facts.model import Mention
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.document import Hook

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/usr/bin/env python3
        if True
            pass
"""
GOOD = BAD.replace("True", "True:")


@rule(everything, "error", "certain", means_broken=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    for script in subject.scripts:
        for file in authored_files(script.hook):
            facts = facts_about(file.text, "python") if file.module else script.facts
            if facts.syntax_error:
                yield _hit(script.hook, file.module, facts.syntax_error)


def _hit(hook: Hook, module: str | None, error: Mention) -> Hit:
    at, reason = error
    if "f-string" in reason and sys.version_info < (3, 12):
        # Python 3.12 allows more in an f-string, and the service's version is not published.
        message = f"Before Python 3.12 at least, every run will fail: {reason}."
        return Hit(hook, at, message, severity="warning", certainty="likely", module=module)
    return Hit(hook, at, f"Every run will fail: {reason}.", module=module)
