"""The file follows a schema that Azure SRE Agent does not have.

Shapes such as `kind: Hook` with a `policy`, or a `trigger_point`, look plausible and cannot be
deployed. Write the hook again as an agent-level hook, or under a custom agent's `hooks`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import files
from hookwright.spec.dialects import InventedSchemaError
from hookwright.spec.hook_files import HookFile

BAD = """
api_version: azuresre.ai/v1
kind: Hook
spec: {name: no-deletes, matchTools: [RunAzCliWriteCommands], policy: deny}
"""
GOOD = """
api_version: azuresre.ai/v2
kind: HookV2
metadata: {name: no-deletes}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: |
      if grep -qw delete; then echo 'Describe the deletion instead.' >&2; exit 2; fi
"""


@rule(files, "error", "certain", can_be_ignored=False)
def check(file: HookFile) -> Iterator[Hit]:
    if isinstance(file.error, InventedSchemaError):
        yield Hit(file.path, file.error.position, file.error.reason)
