"""Hook sets of any size, as files. Their words are random, so nothing is tuned to them."""

import random
import string

from benchmarks.guards import TOOL, tiny
from hookwright.builder import blanks
from hookwright.spec import emit
from hookwright.spec.events import POST_TOOL_USE, STOP
from hookwright.spec.render import body_to_yaml
from hookwright.starters import STARTERS
from hookwright.starters.files import starter_files

AGENT_FILE = "agent.yaml"
KINDS = ("marker-prompt", "marker-script", "required-sections", "audit", "flag-dangerous")
ENVIRONMENTS = ("dev", "staging", "prod")
FIFTEEN_TARGETS = [f"http://127.0.0.1:8765/agents/agent-{n}" for n in range(15)]  # never called


def word():
    return "".join(random.choices(string.ascii_lowercase, k=8))


def agent(hooks, name="triage"):
    events = {}
    for event, fields in hooks:
        events.setdefault(event, []).append(fields)
    properties = {"instructions": f"You look after {word()}.", "handoffs": [], "hooks": events}
    return body_to_yaml({"name": name, "type": "ExtendedAgent", "properties": properties})


def from_starters(keys, name="triage"):
    """One agent with these starters, no two alike, and the modules that they import."""
    hooks, modules = [], {}
    for key in keys:
        answers = {"marker": word().upper(), "sections": word(), "label": word()}
        built = STARTERS[key].build(answers | {"rules": f"{word()} -f"})
        hooks.append((built.event, built.fields))
        modules |= built.files
    return {AGENT_FILE: agent(hooks, name), **modules}


def mixed(count):
    """Prompts and scripts, of which every fifth is a guard with the classifier bundled."""
    return from_starters(KINDS[n % len(KINDS)] for n in range(count))


def scripts(count, kind):
    texts = (blanks.text(kind, STOP).replace("TODO", word()) for _ in range(count))
    return {AGENT_FILE: agent((STOP.name, {"type": "command", "script": text}) for text in texts)}


def guards(count):
    return from_starters(["flag-dangerous"] * count)


def pattern_guards(count):
    """Small guards of the kind that people write themselves."""
    scripts = (tiny().script.replace("sudo", word()) for _ in range(count))
    hooks = ({"type": "command", "matcher": TOOL, "script": script} for script in scripts)
    return {AGENT_FILE: agent((POST_TOOL_USE.name, hook) for hook in hooks)}


def suite(count):
    calls = ({"name": "RunInTerminal", "input": {"command": f"ls {word()}"}} for _ in range(count))
    cases = [{"name": word(), "tool": call, "expect": {"tool": "delivered"}} for call in calls]
    return guards(1) | {"cases.test.yaml": emit.dump({"cases": cases})}


def tested_guards(count):
    """Agent-level presets as `hookwright new` writes them, each with its own cases."""
    files = {}
    for _ in range(count):
        name = f"deny-{word()}"
        for path, text in starter_files("deny-destructive", {"rules": f"{word()} -f"}).items():
            files[path.replace("deny-destructive", name)] = text.replace("deny-destructive", name)
    return files


def repository(count):
    return {f"{n}/{AGENT_FILE}": from_starters(KINDS[:2], word())[AGENT_FILE] for n in range(count)}


def project(targets):
    """A project file and a hook that uses its value, with the targets over three environments."""
    environments = {
        name: {"targets": targets[position :: len(ENVIRONMENTS)], "values": {"team": word()}}
        for position, name in enumerate(ENVIRONMENTS)
    }
    script = '#!/usr/bin/env python3\nimport sys\nprint("${{ team }}", file=sys.stderr)\n'
    hook = {"type": "command", "script": script}
    return {
        "hookwright.yaml": emit.dump({"id": word(), "environments": environments}),
        "team.yaml": emit.dump({"name": "names-team", "eventType": STOP.name, "hook": hook}),
    }
