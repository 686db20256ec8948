"""Ruff finds a fault in the Python script.

Only its rules about correctness are used, such as an undefined name or a comparison that cannot
work. Your own ruff settings are not read. `# noqa: CODE` works as usual.
"""

from collections.abc import Iterator

from hookwright.lint import outside
from hookwright.lint.code import authored_files
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.tree import Position

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/usr/bin/env python3
        print(json.dumps({"ok": True}))
"""
GOOD = BAD.replace("python3\n", "python3\n        import json\n")

_CRASHES = ("F821", "F823", "F70", "PLE")
_SLIPS = ("F50", "F52", "F60", "F63", "B002", "B015", "B016", "B025", "B030", "PLW0133")
_OPTIONS = (
    "check", "--isolated", "--no-cache", "--output-format=json", "--target-version=py313",
    f"--select={','.join(_CRASHES + _SLIPS)}", "--ignore=PLE25",
)  # fmt: skip


@rule(everything, "error", "certain", means_broken=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    if not subject.thorough:
        return
    files = [
        (script.hook, file)
        for script in subject.scripts
        if script.hook.language == "python"
        for file in authored_files(script.hook)
    ]
    reports = outside.ruff(_OPTIONS, [file.text for _, file in files])
    for hook, file in files:
        for found in reports[file.text]:
            if found["code"].startswith(_CRASHES + _SLIPS):  # Syntax errors have their own rule.
                yield Hit(
                    hook,
                    Position(found["location"]["row"], found["location"]["column"]),
                    f"{found['message']} ({found['code']}).",
                    severity="warning" if found["code"].startswith(_SLIPS) else None,
                    module=file.module,
                )
