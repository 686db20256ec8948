"""Compares the globs of a tool access policy with each other and with regexes."""

import re
from functools import lru_cache

from hookwright.spec.policy import MOST_PATTERNS, ToolPattern

_REGEX_IN_TOOL = re.compile(r"\.[*+]|[\^$|+\\\[\]{}]|\(\?")
_REGEX_IN_ARGUMENT = re.compile(
    r"""
    ^\^ | (?<!\s)\$$                  # anchors
    | \\[sSdwb.] | \.\+ | \][*+] | \(\?[:i]
    | \w\|(?!(?:ba)?sh\b)\w           # alternatives, but not a pipe into a shell
    # `.*` is also how a glob says "a dot, then anything", as in `rm -rf .*` and `*.*`.
    | ^\.\* | \.\*[ \w] | (?:delete|remove|destroy)\.\*$
    | (?<!\brm)(?<!\bcat)(?<!\bls)(?<!f)[ ]\.\*$
    """,
    re.VERBOSE,
)


def regex_syntax_in(pattern: ToolPattern) -> str | None:
    """The first piece of the pattern that would make sense only in a regex."""
    tool = pattern.tool or pattern.text
    found = _REGEX_IN_TOOL.search(tool) or _REGEX_IN_ARGUMENT.search(pattern.argument or "")
    return found[0].strip() if found else None


def shared_tools(first: ToolPattern, second: ToolPattern, known: tuple[str, ...]) -> list[str]:
    return second.tools(tools_of(first, known))


@lru_cache(maxsize=MOST_PATTERNS)
def tools_of(pattern: ToolPattern, known: tuple[str, ...]) -> tuple[str, ...]:
    """A connector's tool is in no list of ours, so the pattern's own text stands in for it."""
    return tuple(pattern.tools(known) or pattern.tools([pattern.tool.replace("/", "_")]))


def fixed_starts(pattern: ToolPattern) -> tuple[str, str]:
    """The text before the first star, of the tool's name and of the argument."""
    tool = "" if pattern.is_shell_alias else pattern.tool.replace("/", "_")
    return tool.lower().partition("*")[0], (pattern.argument or "").lower().partition("*")[0]


def may_overlap(first: tuple[str, str], second: tuple[str, str]) -> bool:
    """A quick test on `fixed_starts`, which rules out nearly every pair in a long policy."""
    (tool, argument), (other_tool, other_argument) = first, second
    if not argument.startswith(other_argument) and not other_argument.startswith(argument):
        return False
    return tool.startswith(other_tool) or other_tool.startswith(tool)


def covers(wide: ToolPattern, narrow: ToolPattern, tool: str) -> bool:
    """Whether every call of the tool that `narrow` matches is one that `wide` matches."""
    # Only a star of `wide` can match a star of `narrow`, and it would match any text there too.
    return wide.matches(tool, "*" if narrow.argument is None else narrow.argument)


def common_command(first: ToolPattern, second: ToolPattern, tool: str) -> str | None:
    """A plausible command that both match, made by putting the two globs end to end."""
    start = (first.argument or "*").removesuffix("*")
    if "*" in start:
        return None
    *_, end = (second.argument or "*").partition("*")
    command = f"{start.rstrip()} {end.lstrip()}".replace("*", "x").strip()
    return command if first.matches(tool, command) and second.matches(tool, command) else None
