"""A field names a file, or a script imports a module, that is not there.

Microsoft's recipes keep instructions and scripts in files beside the document. The service takes
text only, so it would store the path as if it were the prompt. Lint the folder that holds both
files, or put the text in the field. A module must lie beside the script that imports it.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything

BAD = """
hooks:
  Stop:
    - {type: command, script: scripts/check.sh}
"""
GOOD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        exit 0
"""


@rule(everything, "error", "certain", can_be_ignored=False)
def check(subject: LintSubject) -> Iterator[Hit]:
    for document, problem in subject.problems:
        if problem.topic == "side file":
            yield Hit(document, problem.path, problem.message)
