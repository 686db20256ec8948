"""The file follows a schema that Azure SRE Agent does not have.

Shapes such as `kind: Hook` with a `policy`, or a `trigger_point`, look plausible and cannot be
deployed. Write the hook again as an agent-level hook, or under a custom agent's `hooks`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, files, rule
from hookwright.spec.dialects import InventedSchemaError
from hookwright.spec.hook_set import HookFile

BAD = """
api_version: azuresre.ai/v1
kind: Hook
spec: {name: no-writes, matchTools: [RunAzCliWriteCommands], policy: deny}
"""
GOOD = """
api_version: azuresre.ai/v2
kind: HookV2
metadata: {name: no-writes}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: echo 'This agent is read-only. Describe the change instead.' >&2; exit 2
"""


@rule(files, "error", "certain", can_be_ignored=False)
def check(file: HookFile) -> Iterator[Hit]:
    if isinstance(file.error, InventedSchemaError):
        yield Hit(file, file.error.position, file.error.reason)
