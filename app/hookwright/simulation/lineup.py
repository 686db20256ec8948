"""Which hooks a conversation meets, and in what order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from hookwright.errors import HookwrightError
from hookwright.simulation.assumptions import Assumption
from hookwright.simulation.steps import Ruling
from hookwright.spec.document import Document, Hook
from hookwright.spec.fields import EVENTS
from hookwright.spec.problems import problems

MAIN_AGENT = "main_agent"


@dataclass(frozen=True)
class Lineup:
    agent_name: str
    instructions: str
    hooks: tuple[Hook, ...]  # agent level first, as the service runs them
    sitting_out: Mapping[Hook, Ruling]

    def on(self, event: str) -> list[Hook]:
        return [hook for hook in self.hooks if hook.event == event]

    @property
    def rejection_cap(self) -> int | None:
        active = (hook for hook in self.on("Stop") if hook not in self.sitting_out)
        return max((h.get("maxRejections") for h in active if not h.is_command), default=None)


def line_up(
    documents: Iterable[Document],
    agent: str | None = None,
    *,
    switches: Mapping[str, bool] | None = None,
    delegated: bool = False,
) -> Lineup:
    """`switches` turns agent-level hooks on or off by name, as a thread can."""
    documents, switches = list(documents), switches or {}
    global_hooks = [d for d in documents if d.kind == "GlobalHook"]
    chosen = _custom_agent([d for d in documents if d.kind == "ExtendedAgent"], agent)
    if unknown := sorted(switches.keys() - {document.name for document in global_hooks}):
        raise HookwrightError(f"No agent-level hook is named {unknown[0]}.")
    for document in (*global_hooks, *chosen):
        _require_every_hook_placed(document)
    hooks = tuple(hook for document in (*global_hooks, *chosen) for hook in document.hooks)
    rulings = {hook: _sits_out(hook, switches, delegated) for hook in hooks}
    return Lineup(
        agent_name=chosen[0].name if chosen else MAIN_AGENT,
        instructions=str(chosen[0].properties.get("instructions", "")) if chosen else "",
        hooks=hooks,
        sitting_out={hook: ruling for hook, ruling in rulings.items() if ruling},
    )


def _custom_agent(agents: list[Document], name: str | None) -> list[Document]:
    """Fragments have no agent of their own, so they join whichever is chosen."""
    named = {agent.name: agent for agent in agents if not agent.is_fragment}
    fragments = [agent for agent in agents if agent.is_fragment]
    if name is None and len(named) <= 1:
        return [*named.values(), *fragments]
    if name in named:
        return [named[name], *fragments]
    if chosen := [fragment for fragment in fragments if fragment.name == name]:
        return chosen
    if name == MAIN_AGENT:
        return []
    choices = ", ".join([*dict.fromkeys(agent.name for agent in agents), MAIN_AGENT])
    problem = f"No custom agent is named {name}" if name else "There are several custom agents"
    raise HookwrightError(f"{problem}. Choose one as the agent: {choices}.")


def _require_every_hook_placed(document: Document) -> None:
    """A hook under a misspelt event would never run, and the turn would look like a pass."""
    placed = [hook.path for hook in document.hooks if hook.event in EVENTS]
    structural = ("hooks", "hook", "eventType", "activationMode")
    for problem in problems(document):
        is_structural = len(problem.path) > 1 and problem.path[1] in structural
        if is_structural and not any(problem.path[: len(path)] == path for path in placed):
            line = document.source.locate(problem.path).line
            raise HookwrightError(f"{document.source.path}:{line}: {problem.message}")


def _sits_out(hook: Hook, switches: Mapping[str, bool], delegated: bool) -> Ruling | None:
    if hook.is_agent_level and not switches.get(hook.id, not hook.is_on_demand):
        if hook.is_on_demand:
            return Ruling("not_matched", "On demand, and off.", assumptions=(Assumption.ON_DEMAND,))
        return Ruling("not_matched", "Switched off for this conversation.")
    if delegated and hook.event == "Stop" and not hook.is_agent_level:
        why = "The main agent writes the final answer."
        return Ruling("not_matched", why, assumptions=(Assumption.DELEGATION,))
    return None
