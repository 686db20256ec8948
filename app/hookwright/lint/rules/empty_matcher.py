"""A tool hook with no matcher never runs.

In other products an empty matcher means every tool. Here it means none. Name the tools, or write
`"*"` for all of them.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import hooks
from hookwright.spec.document import Hook
from hookwright.spec.events import Moment

BAD = """
hooks:
  PostToolUse:
    - {type: command, command: exit 0}
"""
GOOD = BAD.replace("command, ", 'command, matcher: "*", ')


@rule(hooks, "error", "certain")
def check(hook: Hook) -> Iterator[Hit]:
    matcher = hook.fields.get("matcher", "")
    if hook.has_matcher and isinstance(matcher, str) and not matcher.strip():
        yield Hit(
            hook,
            ("matcher",),
            'Without a matcher this hook never runs. Name the tools, or write "*" for all.',
            # Microsoft documents the matcher for PostToolUse alone.
            certainty=None if hook.moment is Moment.AFTER_TOOL else "likely",
        )
