"""Writes a first project file for the agents that discovery has found."""

import re
from collections.abc import Sequence

from hookwright.agent_api.discovery import Resource
from hookwright.deploy.waves import check_order
from hookwright.errors import HookwrightError
from hookwright.spec import emit
from hookwright.spec.project import ENVIRONMENT_NAME, new_id
from hookwright.spec.tree import KeyPath

_UNTAGGED = "default"


def project_text(agents: Sequence[Resource], order: Sequence[str]) -> tuple[str, list[str]]:
    """The file, and each agent that it leaves out with the reason."""
    by_environment: dict[str, list[Resource]] = {}
    for agent in agents:
        if agent.url:
            by_environment.setdefault(_environment_of(agent), []).append(agent)
    names = _ordered([name.lower() for name in order], list(by_environment))

    comments: dict[KeyPath, list[str]] = {
        ("id",): ["# Marks what this project owns on a target. A copy needs an id of its own."],
        ("environments",): ["# Deployed in this order."],
    }
    environments = {}
    for name in names:
        environments[name] = {"targets": [agent.url for agent in by_environment[name]]}
    text = emit.dump({"id": new_id(), "environments": environments}, comments)

    left_out = [f"{agent.name}: {agent.problem}" for agent in agents if not agent.url]
    for name in by_environment.keys() - names:
        left_out += [f"{agent.name}: It is in {name}." for agent in by_environment[name]]
    return text, sorted(left_out)


def _environment_of(agent: Resource) -> str:
    name = re.sub(r"[^a-z0-9_.-]+", "-", agent.environment.strip().lower())
    return name if re.fullmatch(ENVIRONMENT_NAME, name) else _UNTAGGED


def _ordered(asked_for: list[str], found: list[str]) -> list[str]:
    """An order is never guessed from names."""
    if not asked_for and len(found) > 1:
        raise HookwrightError(
            f"These agents are in several environments: {', '.join(sorted(found))}. Give each "
            "that you want with --env, in the order in which they are to be deployed."
        )
    for name in asked_for:
        if name not in found:
            raise HookwrightError(f"No agent is in {name}. There are: {', '.join(sorted(found))}.")
    check_order(asked_for)
    return list(dict.fromkeys(asked_for or found))
