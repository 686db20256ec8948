"""The file cannot be read, so none of its hooks exist.

It is not valid YAML or JSON, is in an unknown encoding, or is past one of Hookwright's limits.
The finding points at the place where reading stopped. Mend that, and the other rules can run.

A broken link, or a file or folder that cannot be opened, is a warning, as it may hold hooks.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.dialects import InventedSchemaError

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: *, command: exit 0}
"""
GOOD = BAD.replace("*", '"*"')


@rule(everything, "error", "certain", can_be_ignored=False, means_broken=True, runs_once=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    for file in subject.hook_set.hook_files:
        if file.error and not isinstance(file.error, InventedSchemaError):
            yield Hit(file.path, file.error.position, file.error.reason)
    for skipped in subject.hook_set.skipped:
        message = f"This was skipped, so any hooks in it were not read. {skipped.reason}"
        yield Hit(skipped.path, (), message, severity="warning")
