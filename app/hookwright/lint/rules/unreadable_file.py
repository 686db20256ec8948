"""The file cannot be read, so none of its hooks exist.

It is not valid YAML or JSON, is in an unknown encoding, or is past one of Hookwright's limits.
The finding points at the place where reading stopped. Mend that, and the other rules can run.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, files, rule
from hookwright.spec.dialects import InventedSchemaError
from hookwright.spec.hook_set import HookFile

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: *, command: exit 0}
"""
GOOD = BAD.replace("*", '"*"')


@rule(files, "error", "certain", can_be_ignored=False)
def check(file: HookFile) -> Iterator[Hit]:
    if file.error and not isinstance(file.error, InventedSchemaError):
        yield Hit(file, file.error.position, file.error.reason)
