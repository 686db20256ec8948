"""The Python script does not compile.

Every run is then a hook error, and `failMode` decides, which by default allows.
"""

import sys
from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything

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
        if not (error := script.facts.syntax_error):
            continue
        if "f-string" in error.name and sys.version_info < (3, 12):
            # Python 3.12 allows more in an f-string, and the service's version is not published.
            message = f"Before Python 3.12 at least, every run will fail: {error.name}."
            yield Hit(script.hook, error.at, message, severity="warning", certainty="likely")
        else:
            yield Hit(script.hook, error.at, f"Every run will fail: {error.name}.")
