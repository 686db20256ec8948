"""The service's fields and limits. Reading, checking, forms and the schema all use this table.

Source: Microsoft's hook reference, https://learn.microsoft.com/azure/sre-agent/agent-hooks.
"""

from dataclasses import dataclass
from typing import Any

from hookwright.spec.events import EVENTS_BY_NAME

SCRIPT_BYTES = 64 * 1024
SHEBANGS = {"bash": "#!/bin/bash", "python": "#!/usr/bin/env python3"}
RESERVED_PREFIX = "system__"
# The service accepts these on an agent-level hook and never stores them.
DROPPED_PROPERTIES = ("enabled", "permissionDecision")


@dataclass(frozen=True)
class Field:
    type: type
    label: str = ""
    help: str = ""
    default: Any = None
    choices: tuple[str, ...] = ()
    bounds: tuple[int, int] | None = None


HOOK_FIELDS = {
    "type": Field(
        str, "Type", "A prompt is judged by a model. A command runs a script.",
        default="prompt", choices=("prompt", "command"),
    ),
    "matcher": Field(
        str, "Matcher",
        "A case-sensitive regex over the whole tool name. * is every tool; empty is none.",
    ),
    "prompt": Field(
        str, "Prompt",
        "$ARGUMENTS is replaced by the context; without it, the context is appended. "
        'Ask for {"ok": true} or {"ok": false, "reason": "..."}.',
    ),
    "command": Field(
        str, "Command", "One shell line, with the context as JSON on stdin. Not with a script."
    ),
    "script": Field(
        str, "Script",
        "Bash or Python, up to 64 KB, with the context as JSON on stdin. "
        "Print a JSON verdict, or exit 2 with the reason on stderr.",
    ),
    "timeout": Field(
        int, "Timeout", "Seconds, 1 to 300. Past it the fail mode decides.",
        default=30, bounds=(1, 300),
    ),
    "failMode": Field(
        str, "Fail mode", "What happens when the hook itself crashes or times out.",
        default="allow", choices=("allow", "block"),
    ),
    "model": Field(
        str, "Model", "The scenario or deployment that judges the prompt.", default="ReasoningFast"
    ),
    "maxRejections": Field(
        int, "Max rejections", "1 to 25, prompt Stop hooks only. The largest among them applies.",
        default=3, bounds=(1, 25),
    ),
}  # fmt: skip

GLOBAL_HOOK_FIELDS = {
    "eventType": Field(
        str, "Event", "When the hook runs.", choices=tuple(EVENTS_BY_NAME)
    ),
    "activationMode": Field(
        str, "Activation", "An on-demand hook does nothing until a thread switches it on.",
        default="always", choices=("always", "onDemand"),
    ),
    "description": Field(str, "Description", "Shown beside the hook in the Azure portal."),
    "hook": Field(dict),
    "enabled": Field(bool, help="Dropped by the service: false does not switch the hook off."),
    "permissionDecision": Field(str, help="Dropped by the service. Print it from a script."),
}  # fmt: skip

AGENT_FIELDS = {
    "instructions": Field(str, "Instructions", "The custom agent's system prompt."),
    "handoffDescription": Field(
        str, "Handoff description", "Tells other agents when to hand work to this one."
    ),
    "enableVanillaMode": Field(
        bool, "Vanilla mode", "Sends enableVanillaMode, as Microsoft's hook samples do."
    ),
    "hooks": Field(dict),
    "handoffs": Field(list),
    "tools": Field(list),
    "mcpTools": Field(list),
    "allowedSkills": Field(list),
    "commonPrompts": Field(list),
    "enableSkills": Field(bool),
    "allowParallelToolCalls": Field(bool),
    "agentType": Field(str),
    "model": Field(str),
}

POLICY_FIELDS = {
    "allow": Field(list, "Allow", "Runs with no approval, unless a deny pattern matches too."),
    "ask": Field(list, "Ask", "Waits for a person in review mode, unless an allow matches."),
    "deny": Field(list, "Deny", "Never runs, unless a hook allows it or asks about it."),
}

ENVELOPE_FIELDS = {"name": Field(str), "tags": Field(list), "owner": Field(str)}
