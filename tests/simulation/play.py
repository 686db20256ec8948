"""Builds hooks and plays turns, for the tests of the simulator."""

import json

from hookwright.simulation.agents import scripted
from hookwright.simulation.exact_judge import exact_judge
from hookwright.simulation.lineup import line_up
from hookwright.simulation.loop import Conversation
from hookwright.simulation.runner import Runner
from hookwright.simulation.stand_in import StandIn
from hookwright.simulation.steps import turn_as_json
from hookwright.spec.hook_files import read_file


def agent(**events):
    return {"name": "triage", "type": "ExtendedAgent", "properties": {"hooks": events}}


def global_hook(event, hook, name="gate", **properties):
    return {"name": name, "properties": {"eventType": event, "hook": hook, **properties}}


def shell(command, **fields):
    return {"type": "command", "matcher": "*", "command": command, **fields}


def prints(reply, **fields):
    return shell(f"echo '{json.dumps(reply)}'", **fields)


def marker(text="DONE!", **fields):
    no = json.dumps({"ok": False, "reason": f"Add {text} at the end."})
    prompt = f'$ARGUMENTS\nDoes it end with {text}?\nIf yes: {{"ok": true}}\nIf no: {no}'
    return {"prompt": prompt, **fields}


def documents(*bodies):
    return read_file("hooks.json", json.dumps(bodies)).documents


def play(sandbox, *bodies, prompt="What is 2+2?", replies=(), call=None, judge=exact_judge, **how):
    lineup = line_up(documents(*bodies), **how)
    player = scripted(replies) if replies else StandIn(lineup)
    conversation = Conversation(lineup, Runner(sandbox, [judge]))
    return turn_as_json(conversation.turn(prompt, player, [call] if call else []))


def steps(turn, kind):
    return [step for step in turn["steps"] if step["kind"] == kind]


def verdicts(turn):
    return [step["verdict"] for step in steps(turn, "hook")]
