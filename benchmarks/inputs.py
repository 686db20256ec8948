"""Hook sets of any size. Their words are random, so nothing is tuned to them or cached."""

import random
import string

from hookwright.builder import blanks
from hookwright.spec import emit
from hookwright.spec.render import body_to_yaml
from hookwright.starters import STARTERS

KINDS = ("marker-prompt", "marker-script", "required-sections", "audit", "flag-dangerous")


def word():
    return "".join(random.choices(string.ascii_lowercase, k=8))


def agent(hooks, name="triage"):
    events = {}
    for event, fields in hooks:
        events.setdefault(event, []).append(fields)
    properties = {"instructions": f"You look after {word()}.", "handoffs": [], "hooks": events}
    return body_to_yaml({"name": name, "type": "ExtendedAgent", "properties": properties})


def starter(key):
    typed = {"marker": word().upper(), "sections": word(), "label": word(), "rules": f"{word()} -f"}
    built = STARTERS[key].build(typed)
    return built.event, built.fields


def mixed(count):
    """Prompts and scripts of 10 to 90 lines, no two alike."""
    return agent(starter(KINDS[n % len(KINDS)]) for n in range(count))


def scripts(count, kind):
    return agent(
        ("Stop", {"type": "command", "script": blanks.text(kind, "Stop").replace("TODO", word())})
        for _ in range(count)
    )


def guards(count):
    return agent(starter("flag-dangerous") for _ in range(count))


def suite(count):
    calls = ({"name": "RunInTerminal", "input": {"command": f"ls {word()}"}} for _ in range(count))
    cases = [{"name": word(), "tool": call, "expect": {"tool": "delivered"}} for call in calls]
    return {"agent.yaml": guards(1), "cases.test.yaml": emit.dump({"cases": cases})}


def repository(count):
    return {f"{n}/agent.yaml": mixed(2).replace("triage", word()) for n in range(count)}
