"""A policy's pattern has an argument in brackets, on a tool that takes none.

Microsoft documents argument patterns only for the tools that run a command line, Python code or a
psql query. What the service does with one on any other tool is not published, so do not rely on it
to match. Name the whole tool, or look at its input in a PreToolUse hook.
"""

from collections.abc import Iterator

from hookwright.lint.policy_patterns import regex_syntax_in
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import ListedPattern, patterns
from hookwright.lint.wording import short
from hookwright.spec.policy import TOOLS_WITH_ARGUMENT

_POLICY = """
permissions:
  deny:
    - RestartWebApp(*prod*)
"""
BAD = {"tool-permissions.yaml": _POLICY}
GOOD = {"tool-permissions.yaml": _POLICY.replace("(*prod*)", "")}


@rule(patterns, "warning", "likely", means_broken=True)
def check(listed: ListedPattern) -> Iterator[Hit]:
    pattern = listed.pattern
    if pattern.argument is None or regex_syntax_in(pattern) or pattern.tools(TOOLS_WITH_ARGUMENT):
        return
    is_connector = any(separator in pattern.tool for separator in "/_-")
    if is_connector or any(map(pattern.names, listed.tools)):
        yield Hit(
            listed.document,
            listed.path,
            f"`{short(pattern.tool)}` takes no argument pattern, so this {listed.list_name} may "
            "never match. Name the whole tool, or read its input in a PreToolUse hook.",
        )
