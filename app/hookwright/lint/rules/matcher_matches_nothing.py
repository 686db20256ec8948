"""The matcher, or a part of it, matches no tool.

A matcher must fit the whole name, so `RunAzCli` needs `.*` after it. There are no tools named
after actions, such as `delete_vm`: changes go through `RunAzCliWriteCommands` and
`RunKubectlWriteCommand`, and a script must read `tool_input.command` to tell them apart.

Offline, the matcher is tried on a list of well-known tools, which is not complete, so this is a
warning, and names like `connector_tool` are left alone as possible MCP tools. Against a live
agent's own list, no match at all is an error.
"""

import re
from collections.abc import Iterator

from hookwright.lint.near_misses import Matcher, dead_branches, near_misses
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import matchers
from hookwright.lint.wording import listed, short

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: "restart_.*", command: exit 0}
"""
GOOD = BAD.replace("restart_.*", "RunAzCliWriteCommands")

_ACTION = re.compile(
    r"[\^(?:]*(?:delete|remove|restart|reboot|scale|resize|purge|destroy|terminate|stop|start|create"
    r"|update|write|modify|patch|drop|kill|deploy|rollback|run|execute|exec|az|get|set|read)_"
)
_MAY_BE_MCP = re.compile(r".*[_-]|.*(?i:mcp)|\^?\(?\.[*+]|\^?\(?[a-z].*\.[*+]|.*\{\{")
_WHOLE_CONNECTOR = re.compile(r"\^?[a-z][\w-]*[_-]\.[*+]\$?")
_OTHER_PRODUCTS = {"Write", "Edit", "MultiEdit", "Read", "Grep", "Glob", "WebFetch", "Shell"}
_FIELD = ("matcher",)
_NO_TOOL = "This matches no known tool, so the hook may never run."


@rule(matchers, "warning", "likely", means_broken=True)
def check(matcher: Matcher) -> Iterator[Hit]:
    hook, tools = matcher.hook, matcher.tools
    dead = dead_branches(hook.matcher, tools)
    if matcher.repair:
        return
    if matcher.hits:
        plain_names = [name for name in dead if name.isalpha() and name not in _OTHER_PRODUCTS]
        for name in plain_names:
            if near := near_misses(name, tools):
                message = f"`{short(name)}` matches no known tool. Near misses: {listed(near)}."
                yield Hit(hook, _FIELD, message, severity="note")
        return
    near = near_misses(hook.matcher, tools)
    advice = (
        f" It must fit the whole name, case and all. Near misses: {listed(near)}." if near else ""
    )
    if matcher.is_live:
        message = f"This matches none of the agent's {len(tools)} tools, so the hook never runs."
        yield Hit(hook, _FIELD, message + advice, severity="error", certainty="certain")
    elif "mcp__" in hook.matcher:
        message = "`mcp__` is Claude Code's prefix. Here an MCP tool is named `connector_tool`."
        yield Hit(hook, _FIELD, message)
    elif any(map(_ACTION.match, dead)):
        why = (
            "Changes go through RunAzCliWriteCommands and RunKubectlWriteCommand, not a tool each."
        )
        yield Hit(hook, _FIELD, f"{_NO_TOOL} {why}{advice}")
    elif not any(_MAY_BE_MCP.match(re.sub(r"\[.*?\]", "", name)) for name in dead):
        yield Hit(hook, _FIELD, _NO_TOOL + (advice or " Check your agent's list of tools."))
    elif near and not all(map(_WHOLE_CONNECTOR.fullmatch, dead)):
        message = f"Only an MCP or custom tool could match this.{advice}"
        yield Hit(hook, _FIELD, message, severity="note")
