"""Reads each target and works out what a push would change there. Writes nothing."""

import threading
from collections.abc import Sequence

from hookwright.agent_api.agent import Agent
from hookwright.agent_api.client import Client, at_once
from hookwright.agent_api.errors import AgentError
from hookwright.deploy.records import Change, PushOptions, PushTarget, TargetPlan
from hookwright.deploy.wanted import WantedDocument, digest_of, objections, wanted_from
from hookwright.lint import lint
from hookwright.spec.fields import TOOL_EVENTS
from hookwright.spec.hook_set import HookSet
from hookwright.spec.tools import KNOWN_TOOLS


class Planner:
    """With any `objections`, the hook set can go nowhere and there is nothing to plan."""

    def __init__(self, hook_set: HookSet, options: PushOptions) -> None:
        self.hook_set, self.options = hook_set, options
        self._errors: dict[tuple[str, ...] | None, list[str]] = {}
        self._lock = threading.Lock()
        refused = [*objections(hook_set.documents, options)]
        self.objections = self._lint_errors(None) or refused
        self.wanted = [] if self.objections else wanted_from(hook_set.documents)
        self.digest = digest_of(self.wanted, options)

    def plan(self, client: Client, targets: Sequence[PushTarget]) -> list[TargetPlan]:
        return at_once(lambda target: self._plan(client.agent(target.url), target), targets)

    def _plan(self, agent: Agent, target: PushTarget) -> TargetPlan:
        plan = TargetPlan(target=target, options=self.options, objections=self.objections)
        if self.objections:
            return plan
        try:
            plan.changes = [self._change(agent, each, plan) for each in self.wanted]
            plan.changes += [_deletion(agent, name) for name in self.options.delete]
            _confirm_absent(agent, [each for each in plan.changes if each.before is None])
        except AgentError as error:
            return TargetPlan(target=target, options=self.options, error=str(error))
        if any(hook.event in TOOL_EVENTS for hook in self.hook_set.hooks):
            try:
                # The emulator lists only the bundled names, which rule no matcher out.
                if (tools := agent.tool_names()) and set(tools) != set(KNOWN_TOOLS):
                    plan.objections += self._lint_errors(tuple(tools))
            except AgentError as error:
                plan.notes.append(f"Matchers were not checked against its tools. {error}")
        return plan

    def _change(self, agent: Agent, wanted: WantedDocument, plan: TargetPlan) -> Change:
        live = agent.get(wanted.kind, wanted.name)
        if live is None and wanted.is_fragment:
            plan.objections.append(
                f"It has no custom agent {wanted.name}, and a `hooks:` fragment cannot create one. "
                "Check the name, or push a whole custom agent."
            )
        return wanted.change(live, self.options)

    def _lint_errors(self, catalogue: tuple[str, ...] | None) -> list[str]:
        with self._lock:  # A fleet has few distinct catalogues.
            if catalogue not in self._errors:
                self._errors[catalogue] = [
                    f"{each.path}:{each.line}: {each.message} [{each.rule}]"
                    for each in lint(self.hook_set, catalogue=catalogue)
                    if each.severity == "error"
                ]
            return self._errors[catalogue]


def _deletion(agent: Agent, name: str) -> Change:
    return Change(kind="GlobalHook", name=name, before=agent.get("GlobalHook", name), after=None)


def _confirm_absent(agent: Agent, changes: Sequence[Change]) -> None:
    """A wrong address answers 404 too, and a document taken for new would be overwritten."""
    for kind in {change.kind for change in changes}:
        listed = {body["name"].casefold(): body["name"] for body in agent.documents(kind)}
        for change in changes:
            if change.kind == kind and (name := listed.get(change.name.casefold())):
                raise AgentError(
                    f"The {change.title} cannot be read, though the agent lists {name}. "
                    "Check the letter case of the name, and plan again."
                )
