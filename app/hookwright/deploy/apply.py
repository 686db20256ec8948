"""Carries plans out, wave by wave. The only way to a write."""

import re
import threading
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeVar

from hookwright.agent_api.agent import Agent
from hookwright.agent_api.client import Client, at_once
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy.differences import differences
from hookwright.deploy.records import Change, Delivery, now
from hookwright.deploy.writing import ChangedError, UnknownOutcomeError, Writer

Item = TypeVar("Item")

_STAGES = (
    "emulator|local|sandbox|dev|development",
    "test|testing|qa|int|integration",
    "uat|stage|staging|preprod|pre",
    "canary",
)


class Journal(Protocol):
    def record(self, delivery: Delivery) -> None:
        """Must be durable when it returns. If it raises, nothing more is written."""


def in_waves(items: Iterable[Item], environment: Callable[[Item], str]) -> list[list[Item]]:
    """One wave to an environment: the usual names in their usual order, production last."""

    def rank(name: str) -> int:
        if re.match("prod|prd|live", name):
            return len(_STAGES) + 1
        stages = (n for n, stage in enumerate(_STAGES) if re.match(f"({stage})(?![a-z])", name))
        return next(stages, len(_STAGES))

    waves: dict[str, list[Item]] = {}
    for item in items:
        waves.setdefault(environment(item).lower(), []).append(item)
    return [waves[name] for name in sorted(waves, key=rank)]


def roll_out(
    client: Client,
    deliveries: Sequence[Delivery],
    journal: Journal,
    halt: threading.Event | None = None,
) -> bool:
    """Updates each delivery in place, and stops after the first bad wave.

    Given the same deliveries again, it resumes those that did not end well. Once `halt` is
    set, it starts on no other document.
    """

    def deliver(delivery: Delivery) -> None:
        agent = client.agent(delivery.plan.target.url)
        _TargetPush(agent, delivery, journal, halt or threading.Event()).deliver()

    for wave in in_waves(deliveries, lambda each: each.plan.target.environment):
        at_once(deliver, [each for each in wave if not each.is_good])
        if not all(each.is_good for each in wave):
            return False
    return True


class _TargetPush:
    def __init__(
        self, agent: Agent, delivery: Delivery, journal: Journal, halt: threading.Event
    ) -> None:
        self.agent, self.delivery, self.journal, self.halt = agent, delivery, journal, halt
        self.writer = Writer(agent)
        self.is_resumed = delivery.wrote

    def deliver(self) -> None:
        delivery = self.delivery
        try:
            self._write_all()
        except AgentError as error:
            delivery.status = "unknown" if isinstance(error, UnknownOutcomeError) else "failed"
            delivery.message = str(error)
            if done := [c.name for c in delivery.plan.writes if c.key in delivery.stored]:
                delivery.message += f" Already written: {', '.join(done)}."
        else:
            unmet = delivery.unmet()
            delivery.status = "stored_with_differences" if unmet else "stored"
            delivery.message = " ".join(
                f"The {title} was not stored as sent: {', '.join(each.field for each in found)}."
                for title, found in unmet.items()
            )
        delivery.wrote = self.is_resumed or self.writer.wrote or delivery.status == "unknown"
        self._record()

    def _write_all(self) -> None:
        delivery, plan = self.delivery, self.delivery.plan
        if refusals := [*filter(None, [plan.error]), *plan.objections, *plan.unagreed_losses]:
            raise AgentError(" ".join(refusals))
        # Checking them all first keeps a stale plan from being half applied.
        for change in plan.changes[1:]:
            self._reread(change)
        for change in plan.changes:
            live = self._reread(change)
            if self.halt.is_set():
                raise AgentError("The deploy was halted.")
            if change.unmet(live):
                if delivery.status != "writing":
                    delivery.status, delivery.message, delivery.wrote = "writing", "", True
                    self._record()
                live = self.writer.write(change, live)
            delivery.stored[change.key] = live

    def _reread(self, change: Change) -> Body | None:
        live = self.agent.get(change.kind, change.name)
        if not differences(change.before, live) or not change.unmet(live):
            return live
        as_we_left_it = not differences(self.delivery.stored.get(change.key, change.before), live)
        if self.is_resumed and (as_we_left_it or change.may_have_left(live)):
            return live
        raise ChangedError(change)

    def _record(self) -> None:
        self.delivery.at = now()
        self.journal.record(self.delivery)
