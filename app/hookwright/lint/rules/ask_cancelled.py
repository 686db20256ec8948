"""A policy's allow matches calls that one of its asks is meant to hold.

The service tries deny, then allow, then ask, and the first match decides. So an allow runs the call
with no approval, however specific the ask is. Narrow the allow.
"""

from collections.abc import Iterator

from hookwright.lint.policy_patterns import (
    common_command,
    covers,
    fixed_starts,
    may_overlap,
    shared_tools,
)
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, ListedPattern, everything
from hookwright.lint.wording import listed, short
from hookwright.spec.tools import CLI_READ_TOOLS

BAD = """
permissions:
  allow: [bash(az *)]
  ask: [bash(az * delete *)]  # hookwright: ignore[ask-when-autonomous] every task is in review mode
"""
GOOD = BAD.replace("bash(az *)", "RunAzCliReadCommands(az * list *)")


@rule(everything, "warning", "certain", means_broken=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    allows = [(allow, fixed_starts(allow.pattern)) for allow in subject.patterns_in("allow")]
    for ask in subject.patterns_in("ask"):
        starts = fixed_starts(ask.pattern)
        near = (allow for allow, other_starts in allows if may_overlap(starts, other_starts))
        hits = (hit for allow in near for hit in _cancelled(ask, allow))
        if first := next(hits, None):
            yield first


def _cancelled(ask: ListedPattern, allow: ListedPattern) -> Iterator[Hit]:
    tools = shared_tools(ask.pattern, allow.pattern, ask.tools)
    if ask.pattern.is_shell_alias:  # These tools run no write, so allowing them cancels no ask.
        tools = [tool for tool in tools if tool not in CLI_READ_TOOLS]
    if not tools:
        return
    cause = f"An allow beats an ask, and `{short(allow.pattern.text)}` allows"
    if covered := [tool for tool in tools if covers(allow.pattern, ask.pattern, tool)]:
        message = f"{cause} all of this on {listed(covered)}, so nobody is asked."
        yield Hit(ask.document, ask.path, message)
        return
    is_chosen_exception = covers(ask.pattern, allow.pattern, tools[0])
    command = common_command(allow.pattern, ask.pattern, tools[0])
    if command and not is_chosen_exception:
        yield Hit(ask.document, ask.path, f"{cause} some of this, such as `{short(command)}`.")
