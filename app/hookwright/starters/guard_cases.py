"""The test cases of a guard: one for each effect, place, freeze window and rule."""

from collections.abc import Iterator
from datetime import datetime
from shlex import quote
from typing import Any

from hookwright.effects.guard import Guard, flattened, is_within
from hookwright.effects.parts import CHANGE, DESTROY, READ, REVEAL, UNKNOWN
from hookwright.errors import HookwrightError
from hookwright.spec.events import HookEvent, Moment
from hookwright.spec.tools import SHELL_TOOLS
from hookwright.starters.freeze_windows import end_of, read_zone, start_of
from hookwright.starters.guard_form import GuardSettings, is_project_value
from hookwright.starters.starter import StarterCase

_TOOL = SHELL_TOOLS[0]
# What a case calls each effect, and a command that has it in the place `{}`.
_SAMPLES = {
    CHANGE: ("a change", "az webapp restart --resource-group {} --name web"),
    DESTROY: ("a deletion", "az group delete --name {} --yes"),
    REVEAL: ("printing a key", "az storage account keys list --account-name {}"),
    UNKNOWN: ("an unknown script", "./repair.sh {}"),
    READ: ("a read", "kubectl get pods --namespace {}"),
}
_VERDICTS = {"pass": "pass", "ask": "ask", "deny": "reject"}
_ANYWHERE = "shop"
_ELSEWHERE = "sandbox"


class GuardCases:
    """Each expectation comes from what the user filled in, not from running the guard."""

    def __init__(self, event: HookEvent, settings: GuardSettings) -> None:
        self.event = event
        self.settings = settings
        self.places = [place.replace("*", "x") for place in self._listed("where")]
        self.windows = self._listed("when")
        zone_name = str(settings.get("time_zone", "UTC"))
        self.zone = read_zone("UTC" if is_project_value(zone_name) else zone_name)
        self.place = self.places[0] if self.places else _ANYWHERE
        self.during = start_of(self.windows[0], self.zone) if self.windows else None
        # Cases of the table need a place and a time that are the same in every environment.
        scope = flattened([settings.get("where", []), settings.get("when", []), zone_name])
        self.is_scope_known = not any(map(is_project_value, scope))

    def all(self) -> list[StarterCase]:
        return [*(self._of_table() if self.is_scope_known else ()), *self._of_rules()]

    def _of_table(self) -> Iterator[StarterCase]:
        # A sample that a rule or the policy decides says nothing about the table.
        effects = [effect for effect in _SAMPLES if not self._is_overruled(effect)]
        for effect in effects:
            where = f" in {self.place}" if self.places else ""
            yield self._sample(effect, where, self.place, self.during, self.settings[effect])
        stopped = [effect for effect in effects if self.settings[effect] != "pass"]
        if stopped:
            yield from self._of_places(stopped[0])
            yield from self._of_windows(stopped[0])

    def _of_places(self, effect: str) -> Iterator[StarterCase]:
        for place in self.places[1:]:
            yield self._sample(effect, f" in {place}", place, self.during, self.settings[effect])
        guard = self._guard()
        for other in (_ELSEWHERE, *self._listed("look_alikes")[:1]):
            is_outside = not guard.named_place(_SAMPLES[effect][1].format(other).lower())
            if self.places and is_outside:
                yield self._sample(effect, f" in {other}", other, self.during, "pass")

    def _of_windows(self, effect: str) -> Iterator[StarterCase]:
        response = self.settings[effect]
        for window in self.windows:
            start, end = start_of(window, self.zone), end_of(window, self.zone)
            if start != self.during:
                yield self._sample(effect, f" during {window}", self.place, start, response)
            if not any(is_within(other, end) for other in self.windows):
                yield self._sample(effect, f" after {window}", self.place, end, "pass")

    def _of_rules(self) -> Iterator[StarterCase]:
        for rule in self._listed("always_stop"):
            command = rule.replace("*", "x")
            if (
                self._decide(command, always_stop=[rule], never_stop=self._listed("never_stop"))
                != "deny"
            ):
                raise HookwrightError(
                    f"The rule {rule!r} would stop nothing: it only previews, or a Never stop rule "
                    "covers all of it."
                )
            yield self._case(rule, command, None, "deny")
        for rule in self._listed("never_stop"):
            # Naming a guarded place shows that it is the rule which lets the command through.
            target = f"TARGET={quote(self.place)}; " if self.places else ""
            yield self._case(rule, target + rule.replace("*", "x"), self.during, "pass")

    def _is_overruled(self, effect: str) -> bool:
        command = _SAMPLES[effect][1].format(quote(self.place))
        rules = {
            name: self._listed(name) for name in ("always_stop", "never_stop", "policy_denies")
        }
        return self._decide(command, **rules) != self._decide(command)

    def _decide(self, command: str, **lists: list[str]) -> str:
        responses = {effect: self.settings[effect] for effect in _SAMPLES}
        return Guard("UTC", **responses, **lists).decide(_TOOL, {"command": command})[0]

    def _guard(self) -> Guard:
        settings: dict[str, Any] = self.settings
        return Guard(**settings)

    def _listed(self, name: str) -> list[str]:
        items = flattened(self.settings.get(name, []))
        return [item for item in items if not is_project_value(item)]

    def _sample(
        self, effect: str, where: str, place: str, now: datetime | None, response: object
    ) -> StarterCase:
        noun, command = _SAMPLES[effect]
        return self._case(noun + where, command.format(quote(place)), now, str(response))

    def _case(self, subject: str, command: str, now: datetime | None, response: str) -> StarterCase:
        tool_input = {"command": command}
        given: dict[str, Any] = {"now": now.isoformat()} if now else {}
        if self.event.moment is Moment.BEFORE_TOOL:
            given["tool"] = {"name": _TOOL, "input": tool_input}
            fate = {"pass": "passes", "ask": "asks", "deny": "is denied"}[response]
        else:
            # A context reaches this hook even where another guard would deny the call first.
            call = {"tool_name": _TOOL, "tool_input": tool_input, "tool_result": ""}
            given["context"] = {"hook_event_name": self.event.name, **call}
            fate = "passes" if response == "pass" else "is flagged"
        return StarterCase(f"{subject} {fate}", given, _VERDICTS[response])
