"""What `serve --demo` starts with. It is made once, by the same code as anything a user does."""

from copy import deepcopy

from hookwright.builder import hooks
from hookwright.builder.draft import Draft
from hookwright.builder.example import example
from hookwright.deploy.records import PushOptions
from hookwright.emulator import demo_threads
from hookwright.emulator.state import ROOT_AGENT, Emulator
from hookwright.identity.accounts import local_user
from hookwright.rollouts import fleet, planning, shipping
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.sandbox import Sandbox
from hookwright.starters import STARTERS
from hookwright.workspace import hook_sets, preferences, targets
from hookwright.workspace.targets import BUILT_IN

AGENTS = ("dev-westeurope", "staging-westeurope", "prod-westeurope", "prod-eastus")


def seed_demo(clients: AgentClients, emulator: Emulator, team_mode: bool) -> None:
    guards = Draft({})
    for starter in ("deny-destructive", "no-secrets", "audit"):
        guards = hooks.add_starter(guards, starter, {}, at_agent_level=True)
    with clients.database.session() as db:
        if preferences.get(db, "demo"):
            return
        preferences.put(db, "demo", True)
        user = local_user(db, "Demo") if team_mode else local_user(db)
        agents = [
            targets.add(db, user, BUILT_IN + name, name, name.split("-")[0], allows_threads=True)
            for name in AGENTS
        ]
        guarded = hook_sets.create(db, user, "Production guardrails", guards.files, ["demo"])
        marked = hook_sets.create(db, user, "Complete answers", example().files, ["demo"])
    for hook_set, chosen in ((guarded, agents), (marked, agents[:2])):
        deploy = planning.plan(
            clients, user, hook_set.id, [each.id for each in chosen], PushOptions()
        )
        shipping.start(clients, user, deploy.id).join()
    _edit_elsewhere(emulator)
    seed_threads(emulator)
    with clients.database.session() as db:
        for each in agents:  # Alone, nobody could approve.
            protected = team_mode and each.environment == "prod"
            targets.change(db, user, each.id, each.name, each.environment, protected=protected)
        everything = targets.listed(db)
    fleet.check(clients, everything, with_tools=True)


def seed_threads(emulator: Emulator) -> None:
    with Sandbox() as sandbox:
        for name in (ROOT_AGENT, *AGENTS):
            demo_threads.seed(emulator.agent(name), sandbox)


def _edit_elsewhere(emulator: Emulator) -> None:
    """As if in the Azure portal: one guard is weakened, and one hook belongs to no hook set."""
    agent = emulator.agent("prod-eastus")
    weakened = deepcopy(agent.documents["GlobalHook"]["deny-destructive"])
    weakened["properties"]["activationMode"] = "onDemand"
    agent.write("GlobalHook", "deny-destructive", weakened)
    built = STARTERS["required-sections"].build({})
    properties = {"eventType": built.event, "activationMode": "always", "hook": built.fields}
    stray = {"name": "incident-report", "type": "GlobalHook", "tags": [], "properties": properties}
    emulator.agent("staging-westeurope").write("GlobalHook", "incident-report", stray)
