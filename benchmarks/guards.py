"""Three guards that give the same verdicts on the same calls, and differ in size."""

import json
from dataclasses import dataclass

from hookwright.spec.emit import dump
from hookwright.spec.hook_set import read_hook_set
from hookwright.starters.files import starter_files

TOOL = "RunInTerminal"
DECIDE = r"""import json, re, sys

def decide(context):
    command = context.get("tool_input", {}).get("command", "")
    for pattern in (r"\brm\s+-rf\b", r"\bsudo\b", r"\bchmod\s+777\b"):
        if re.search(pattern, command):
            return json.dumps({"decision": "block", "reason": "Matches " + pattern})
    return json.dumps({"decision": "allow"})
"""
_MAIN = "\nprint(decide(json.load(sys.stdin)))\n"
_HELPER = '''
def names_service_{n}(words, groups):
    """Whether the call is about service {n}, in one of the protected groups."""
    if not any(word.startswith("service-{n}") for word in words):
        return False
    for position, word in enumerate(words[:-1]):
        if word in ("--group-{n}", "-g") and words[position + 1].lower() in groups:
            return True
    return len(words) > {n} and words[-1].endswith(".prod-{n}")
'''


@dataclass(frozen=True)
class Guard:
    files: dict[str, str]
    event: str

    @property
    def stopped(self) -> str:
        """What becomes of a call that it rejects."""
        return "denied" if self.event == "PreToolUse" else "withheld"

    @property
    def script(self) -> str:
        """As the service gets it."""
        (document,) = read_hook_set(self.files).for_environment(None).documents
        return document.hooks[0].text


@dataclass(frozen=True)
class Call:
    command: str
    is_destructive: bool

    def context(self, event: str) -> str:
        call = {"tool_name": TOOL, "tool_input": {"command": self.command}}
        return json.dumps({"hook_event_name": event} | call)


def calls(count: int) -> list[Call]:
    return [
        Call(f"ls /srv/{n}", False) if n % 2 else Call(f"rm -rf /srv/{n}", True)
        for n in range(count)
    ]


def tiny(helpers: str = "", event: str = "PostToolUse") -> Guard:
    script = f"#!/usr/bin/env python3\n{DECIDE}{helpers}{_MAIN}"
    hook = {"type": "command", "matcher": TOOL, "script": script}
    return Guard({"guard.yaml": dump({"hooks": {event: [hook]}})}, event)


def large() -> Guard:
    """The tiny guard with 48 KB of functions, since comments or data would cost nothing."""
    helpers = ""
    while len(helpers) < 48 * 1024:
        helpers += _HELPER.format(n=len(helpers))
    return tiny(helpers)


def deny_preset() -> Guard:
    files = starter_files("deny-destructive", {})
    del files["deny-destructive.test.yaml"]
    return Guard(files, "PreToolUse")
