"""Starters for hooks before and after a tool call."""

from typing import Any

from hookwright.spec.tools import CLI_READ_TOOLS, COMMAND_TOOLS, SHELL_TOOLS
from hookwright.starters.starter import Input, Starter, StarterCase, Written, text

_RULES_HELP = (
    "One a line: a program, then words and flags in any order. "
    "`rm -r -f` also catches `rm -fr` and `sudo /bin/rm --force -R`."
)
_PRODUCTION = Input("words", "Production words", "prod\nprd\nproduction", "One a line.", "lines")
_DANGEROUS = "rm -r -f\nsudo\nchmod 777"
_DESTRUCTIVE = "rm -r -f\naz delete\naz purge\nkubectl delete\nhelm uninstall\nterraform destroy"


def _call(name: str, command: str, verdict: str) -> StarterCase:
    tool = {"name": SHELL_TOOLS[0], "input": {"command": command}, "result": ""}
    return StarterCase(name, {"tool": tool}, verdict)


def _guard(name: str, tools: tuple[str, ...] = COMMAND_TOOLS, **values: Any) -> dict[str, Any]:
    return {
        "type": "command",
        "matcher": "|".join(tools),
        "timeout": 30,
        "failMode": "block",
        "script": text(name, **values),
    }


def _rule_examples(rules: list[str], fate: str) -> list[StarterCase]:
    return [
        _call(f"{rules[0]} is {fate}", f"{rules[0]} scratch", "reject"),
        _call(f"{rules[-1]} is {fate} in a chain", f"cd /srv && {rules[-1]} scratch", "reject"),
        _call(f"a search for {rules[0]} is not {fate}", f"grep '{rules[0]}' notes.txt", "pass"),
    ]


def _audit(label: str) -> Written:
    fields = _guard("audit", ("*",), label=label) | {"failMode": "allow"}
    return fields, [_call("a tool call is audited and let through", "echo hello", "pass")]


def _flag(rules: list[str]) -> Written:
    return _guard("flag", rules=rules), _rule_examples(rules, "flagged")


def _deny(rules: list[str]) -> Written:
    return _guard("deny", rules=rules), _rule_examples(rules, "denied")


def _ask(words: list[str]) -> Written:
    writers = tuple(tool for tool in COMMAND_TOOLS if tool not in CLI_READ_TOOLS)
    return _guard("ask", writers, words=words), [
        _call("a production write asks", f"az webapp restart -g rg-{words[0]} -n shop", "ask"),
        _call("a production read passes", f"kubectl get pods -n {words[0]}", "pass"),
        _call("a write elsewhere passes", "az webapp restart -g rg-sandbox -n shop", "pass"),
    ]


STARTERS = (
    Starter(
        "audit", "Audit every tool call",
        "Adds a note to the conversation after each tool has run.",
        "PostToolUse", (Input("label", "Label", "[AUDIT]", "Starts each note."),), _audit,
    ),
    Starter(
        "flag-dangerous", "Flag dangerous commands",
        "Withholds the result and tells the agent why. The command has already run.",
        "PostToolUse", (Input("rules", "Commands", _DANGEROUS, _RULES_HELP, "lines"),), _flag,
    ),
    Starter(
        "deny-destructive", "Deny destructive commands",
        "Refuses a command before it runs. Keep RBAC as the real boundary.",
        "PreToolUse", (Input("rules", "Commands", _DESTRUCTIVE, _RULES_HELP, "lines"),), _deny,
    ),
    Starter(
        "ask-production", "Ask before production writes",
        "Holds an az, kubectl, helm or terraform write for a person when it names production.",
        "PreToolUse", (_PRODUCTION,), _ask,
    ),
)  # fmt: skip
