"""Compares the globs of a tool access policy with each other and with regexes."""

import re

from hookwright.spec.policy import ToolPattern

# `.*` is also how a glob says "a dot, then anything", so inside brackets it counts only between
# words or after a space.
_REGEX_IN_TOOL = re.compile(r"\.[*+]|[\^$|+\\\[\]{}]|\(\?")
_REGEX_IN_ARGUMENT = re.compile(
    r"^\^|(?<!\s)\$$|\\[sSdwb.]|\.\+|\][*+]|\(\?[:i]|\w\|(?!(?:ba)?sh\b)\w"
    r"|^\.\*|\.\*[ \w]|(?<!\brm)(?<!\bcat)(?<!\bls)(?<!f) \.\*$|(?:delete|remove|destroy)\.\*$"
)


def regex_syntax_in(pattern: ToolPattern) -> str | None:
    """The first piece of the pattern that would make sense only in a regex."""
    tool = pattern.tool or pattern.text
    found = _REGEX_IN_TOOL.search(tool) or _REGEX_IN_ARGUMENT.search(pattern.argument or "")
    return found[0].strip() if found else None


def shared_tools(first: ToolPattern, second: ToolPattern, known: tuple[str, ...]) -> list[str]:
    return second.tools(first.tools(_with_own_name(first, known)))


def tools_of(pattern: ToolPattern, known: tuple[str, ...]) -> list[str]:
    return pattern.tools(_with_own_name(pattern, known))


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


def _with_own_name(pattern: ToolPattern, known: tuple[str, ...]) -> tuple[str, ...]:
    """A connector's tool is in no list of ours, so the pattern's own text stands in for it."""
    return known if pattern.tools(known) else (pattern.tool.replace("/", "_"),)
