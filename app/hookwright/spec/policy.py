"""An agent's tool access policy: three lists of glob patterns, and what each pattern matches.

Source: https://learn.microsoft.com/azure/sre-agent/tool-access-policies. Where that page is
silent, one reading is taken, and `ToolPattern.doubts` says when another would change the result.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any, Literal

from hookwright.spec import tools
from hookwright.spec.document import Document

ListName = Literal["allow", "ask", "deny"]

LIST_NAMES: tuple[ListName, ...] = ("allow", "ask", "deny")
POLICY_NAME = "tool-access-policy"
MOST_PATTERNS = 1000
SHELL_ALIASES = ("bash", "shell", "execute_bash")
TOOLS_WITH_ARGUMENT = (*tools.COMMAND_TOOLS, *tools.PYTHON_TOOLS, *tools.SQL_TOOLS)

_PATTERN = re.compile(r"([^()\s]+)(?:\((.*)\))?", re.DOTALL)
_ARGUMENT_KEYS = ("command", "code", "pythonCode", "query")
_COMMAND_SEPARATOR = re.compile(r"&&|[;|\n]")


class PatternDoubt(Enum):
    """Each says which reading is taken."""

    LETTER_CASE = auto()  # case is ignored
    WHOLE_COMMAND = auto()  # the argument's glob must match from start to end
    COMPOUND_COMMAND = auto()  # `a && b` is matched as one text
    SPACING = auto()  # quotes and extra spaces count as written
    OTHER_WILDCARDS = auto()  # `?` and `[]` are ordinary characters
    MALFORMED = auto()  # such a pattern matches nothing
    ARGUMENT_ON_OTHER_TOOL = auto()  # such a pattern does not match that tool
    SQL_IN_ALIAS = auto()  # `bash` does not stand for the two psql tools
    CONNECTOR_NAME = auto()  # `CONNECTOR/TOOL` names the tool that hooks see as `CONNECTOR_TOOL`


@dataclass(frozen=True)
class ToolPattern:
    text: str
    tool: str  # a glob, or empty where the pattern is malformed
    argument: str | None  # the glob in brackets

    @staticmethod
    @lru_cache(maxsize=4 * MOST_PATTERNS)
    def parse(text: str) -> "ToolPattern":
        if parts := _PATTERN.fullmatch(text.strip()):
            return ToolPattern(text, parts[1], parts[2])
        return ToolPattern(text, "", None)

    @property
    def is_malformed(self) -> bool:
        return not self.tool

    @property
    def is_shell_alias(self) -> bool:
        return self.tool.lower() in SHELL_ALIASES

    def names(self, tool: str) -> bool:
        """Whether the part before the brackets covers this tool."""
        if self.is_shell_alias:
            return tool in tools.COMMAND_TOOLS
        return not self.is_malformed and _fits(self.tool.replace("/", "_").lower(), tool.lower())

    def tools(self, known: Iterable[str] = tools.KNOWN_TOOLS) -> list[str]:
        """Those of which some call can match."""
        named = [tool for tool in known if self.names(tool)]
        if self.argument is None:
            return named
        return [tool for tool in named if tool in TOOLS_WITH_ARGUMENT]

    def matches(self, tool: str, tool_input: Any) -> bool:
        if not self.names(tool):
            return False
        if self.argument is None:
            return True
        return tool in TOOLS_WITH_ARGUMENT and self._fits_argument(argument_of(tool_input))

    def doubts(self, tool: str, tool_input: Any) -> list[PatternDoubt]:
        """The open questions whose other answer would change whether this call matches."""
        if self.is_malformed:
            return [PatternDoubt.MALFORMED]
        argument = argument_of(tool_input)
        if not self.names(tool):
            return self._doubts_about_other_tool(tool, argument)
        if self.argument is not None and tool not in TOOLS_WITH_ARGUMENT:
            return [PatternDoubt.ARGUMENT_ON_OTHER_TOOL]
        is_match = self.matches(tool, tool_input)
        readings = self._other_readings(tool, argument, is_match)
        return [doubt for doubt, would_match in readings.items() if would_match != is_match]

    def _fits_argument(self, argument: str) -> bool:
        return self.argument is None or _fits(self.argument.lower(), argument.lower())

    def _doubts_about_other_tool(self, tool: str, argument: str) -> list[PatternDoubt]:
        if not self._fits_argument(argument):
            return []
        if self.is_shell_alias and tool in tools.SQL_TOOLS:
            return [PatternDoubt.SQL_IN_ALIAS]
        if _fits_with_other_wildcards(self.tool, tool):
            return [PatternDoubt.OTHER_WILDCARDS]
        return []

    def _other_readings(self, tool: str, argument: str, is_match: bool) -> dict[PatternDoubt, bool]:
        glob = "*" if self.argument is None else self.argument
        has_tool_case = self.tool in SHELL_ALIASES or _fits(self.tool.replace("/", "_"), tool)
        readings = {
            PatternDoubt.LETTER_CASE: has_tool_case and _fits(glob, argument),
            PatternDoubt.CONNECTOR_NAME: is_match and "/" not in self.tool,
        }
        if self.argument is None:
            return readings
        parts, tidied = _parts_and_tidied(argument)
        fitting = [self._fits_argument(part) for part in parts]
        anywhere = f"*{glob.lower()}*"
        if len(parts) > 1:
            readings[PatternDoubt.COMPOUND_COMMAND] = all(fitting) if is_match else any(fitting)
        readings[PatternDoubt.WHOLE_COMMAND] = _fits(anywhere, f"{argument.lower()} ")
        readings[PatternDoubt.SPACING] = self._fits_argument(tidied)
        readings[PatternDoubt.OTHER_WILDCARDS] = is_match or _fits_with_other_wildcards(
            glob, argument
        )
        return readings


@dataclass(frozen=True)
class ToolPolicy:
    allow: tuple[ToolPattern, ...] = ()
    ask: tuple[ToolPattern, ...] = ()
    deny: tuple[ToolPattern, ...] = ()

    @classmethod
    def of(cls, given: Document | Mapping[str, Any] | None) -> "ToolPolicy":
        """From a document, a body with `permissions`, or the three bare lists."""
        body = given.body() if isinstance(given, Document) else given or {}
        lists = body.get("permissions", body) or {}
        return cls(*(_patterns(lists.get(name)) for name in LIST_NAMES))

    def patterns(self, name: ListName) -> tuple[ToolPattern, ...]:
        return {"allow": self.allow, "ask": self.ask, "deny": self.deny}[name]

    def first_match(self, name: ListName, tool: str, tool_input: Any) -> ToolPattern | None:
        return next((each for each in self.patterns(name) if each.matches(tool, tool_input)), None)


def argument_of(tool_input: Any) -> str:
    """The command, code or query that a pattern's brackets are compared with."""
    if not isinstance(tool_input, Mapping):
        return tool_input if isinstance(tool_input, str) else ""
    texts = (tool_input.get(key) for key in _ARGUMENT_KEYS)
    return next((text for text in texts if isinstance(text, str)), "")


@lru_cache(maxsize=16)
def _parts_and_tidied(command: str) -> tuple[list[str], str]:
    """The commands of a list or pipeline, and the whole without quotes or extra spaces."""
    parts = [part.strip() for part in _COMMAND_SEPARATOR.split(command) if part.strip()]
    return parts, " ".join(re.sub("[\"']", "", command).split())


def _patterns(listed: Any) -> tuple[ToolPattern, ...]:
    texts = listed if isinstance(listed, list) else []
    return tuple(ToolPattern.parse(text) for text in texts if isinstance(text, str))


def _fits(glob: str, text: str) -> bool:
    """`*` is the only wildcard, so the pieces between the stars must appear in turn."""
    if "*" not in glob:
        return glob == text
    first, *middle, last = glob.split("*")
    if not text.startswith(first):
        return False
    start = len(first)
    for piece in middle:
        found = text.find(piece, start)
        if found < 0:
            return False
        start = found + len(piece)
    return text.endswith(last, start)


def _fits_with_other_wildcards(glob: str, text: str) -> bool:
    has_others = "?" in glob or "[" in glob
    return has_others and fnmatchcase(text.lower(), glob.lower())
