"""Takes one hook off chosen targets, or puts it back. The switch itself is kept on the target."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy.orm import Session

from hookwright.agent_api.client import at_once
from hookwright.deploy.apply import roll_out
from hookwright.deploy.records import Delivery
from hookwright.deploy.switch import Switch, running_hooks
from hookwright.deploy.switching import plan_switch
from hookwright.errors import HookwrightError
from hookwright.rollouts import checking, gate
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.workspace import audit, targets
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.people import Actor
from hookwright.workspace.targets import Target


@dataclass(frozen=True)
class SwitchResult:
    target: Target
    delivery: Delivery


def running(db: Session) -> dict[str, list[Target]]:
    """The targets of each hook that can be switched off, as of the last check."""
    found: dict[str, list[Target]] = {}
    for target in targets.listed(db):
        for body in checking.snapshot_of(target).documents.values():
            for hook in running_hooks(body):
                found.setdefault(hook, []).append(target)
    return dict(sorted(found.items()))


def switched_off(db: Session) -> dict[str, list[Target]]:
    found: dict[str, list[Target]] = {}
    for target in targets.listed(db):
        for each in target.switches:
            found.setdefault(each["hook"], []).append(target)
    return dict(sorted(found.items()))


def switch(
    clients: AgentClients,
    actor: Actor,
    hook: str,
    target_ids: Sequence[int],
    reason: str,
    *,
    on: bool,
) -> list[SwitchResult]:
    """Like an emergency rollback, it needs no review, and a reason on a protected target.

    All targets are tried at once, and one that fails does not hold up the others.
    """
    reason = gate.checked_reason(reason)
    with clients.database.session() as db:
        chosen = targets.chosen(db, target_ids)
        gate.require_idle(db, chosen)
    if not chosen:
        raise HookwrightError("Choose at least one target.")
    if not reason and not on:
        raise HookwrightError("Give a reason. Whoever finds the hook switched off will read it.")
    if not reason and any(target.protected for target in chosen):
        raise HookwrightError("Give a reason for changing a protected target without a review.")
    off = None if on else Switch(hook=hook, reason=reason, by=actor.name)

    def plan_one(target: Target) -> SwitchResult:
        plan = plan_switch(clients.client, clients.push_target(target), hook, off=off)
        return SwitchResult(target, Delivery(plan=plan, purpose="switch"))

    results = at_once(plan_one, chosen)
    action = AuditAction.HOOK_SWITCHED_ON if on else AuditAction.HOOK_SWITCHED_OFF
    journal = _AuditJournal(clients, actor, action, results, hook, reason)
    roll_out(clients.client, [each.delivery for each in results], journal)
    checking.check(clients, chosen)
    with clients.database.session() as db:
        checked = [db.get_one(Target, target.id) for target in chosen]
    return [replace(each, target=target) for each, target in zip(results, checked, strict=True)]


@dataclass(frozen=True)
class _AuditJournal:
    """Records each target that was, or may have been, switched."""

    clients: AgentClients
    actor: Actor
    action: AuditAction
    results: Sequence[SwitchResult]
    hook: str
    reason: str

    def record(self, delivery: Delivery) -> None:
        if delivery.status == "writing" or not delivery.wrote:
            return
        target = next(each.target for each in self.results if each.delivery is delivery)
        details = {"hook": self.hook, "reason": self.reason, "result": delivery.status}
        with self.clients.database.session() as db:
            audit.record(db, self.actor, self.action, target.name, target.subject_id, **details)
            db.commit()
