"""Runs a stored plan in the background, with the database as its journal."""

import logging
import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass

from sqlalchemy import delete, update
from sqlalchemy.orm import Session

from hookwright.deploy.apply import roll_out
from hookwright.deploy.records import Delivery
from hookwright.rollouts import deploys, fleet, gate, planning
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.rollouts.fleet import Placement
from hookwright.rollouts.gate import GateError
from hookwright.workspace import audit, hook_sets, leases, targets
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.people import Actor
from hookwright.workspace.tables import now
from hookwright.workspace.targets import Target

THREAD_NAME = "deploy"
_LEASE_SECONDS = 15
_BUSY = "This deploy is running already. Its page shows how far it is."

log = logging.getLogger(__name__)


def start(reach: AgentClients, actor: Actor, deploy_id: str) -> threading.Thread:
    """Starts a plan, or resumes it. Every write that this server makes to a target begins here."""
    with ExitStack() as stack:
        lost = stack.enter_context(_lease(reach, deploy_id))
        with reach.database.session() as db:
            deploy = _admit(db, actor, deploy_id)
        run = _Run(reach, actor, deploy, lost)
        thread = threading.Thread(target=run, args=[stack.pop_all()], name=THREAD_NAME, daemon=True)
    thread.start()
    return thread


def roll_back(reach: AgentClients, actor: Actor, deploy_id: str, reason: str) -> Deploy:
    """Starts at once, unless it would lose somebody's later edit: then it waits to be confirmed."""
    rollback = planning.plan_way_back(reach, actor, deploy_id, reason)
    if not any(change.loss for stop in rollback.stops for change in stop.delivery.plan.changes):
        start(reach, actor, rollback.id)
    return rollback


def acknowledge(reach: AgentClients, actor: Actor, deploy_id: str, target_id: int) -> None:
    """Accepts what one target stored in place of what it was sent."""
    with _lease(reach, deploy_id), reach.database.session() as db:
        deploy = deploys.get(db, deploy_id)
        stop = next((each for each in deploy.stops if each.target_id == target_id), None)
        if stop is None or stop.undone or stop.status != "stored_with_differences":
            raise GateError("This target has no difference to acknowledge.")
        stop.delivery.acknowledged = True
        _Run(reach, actor, deploy, threading.Event()).keep(db, stop)
        if deploy.state != "rolled_back" and all(s.delivery.is_good for s in deploy.stops):
            deploy.state = "stored"
        details = {"target": stop.target.name, "differences": stop.delivery.message}
        _audit(db, actor, AuditAction.DEPLOY_ACKNOWLEDGED, deploy, details)
        db.commit()
    fleet.check(reach, [stop.target])


def _lease(reach: AgentClients, deploy_id: str) -> AbstractContextManager[threading.Event]:
    names = [deploys.lease_name(deploy_id)]
    return leases.holding(reach.database, names, GateError(_BUSY), _LEASE_SECONDS)


def _admit(db: Session, actor: Actor, deploy_id: str) -> Deploy:
    deploy = deploys.get(db, deploy_id)
    hook_sets.lock(db, deploy.set_id, even_deleted=deploy.kind == "rollback")
    targets.lock(db, [stop.target_id for stop in deploy.stops])
    deploy = deploys.get(db, deploy_id)
    if obstacles := gate.obstacles(db, deploy):
        raise GateError(" ".join(obstacles))
    pending = [stop.target for stop in deploy.stops if not stop.delivery.is_good]
    rivals = deploys.alive(db, {each.claimed_by or "" for each in pending} - {deploy.id})
    if busy := [each.name for each in pending if each.claimed_by in rivals]:
        raise GateError(f"Another deploy is running on {', '.join(busy)}. Try again when it ends.")
    for target in pending:
        target.claimed_by = deploy.id
    details: dict[str, object] = {"targets": [each.name for each in pending]}
    if deploy.started_at:
        action = AuditAction.DEPLOY_RESUMED
    elif deploy.kind == "rollback":
        action, details["reason"] = AuditAction.ROLLED_BACK, deploy.reason
        db.execute(update(Deploy).filter_by(id=deploy.undoes_id).values(state="rolled_back"))
    else:
        action = AuditAction.DEPLOY_STARTED
    if not deploy.started_at:
        deploy.actor_id, deploy.started_at = actor.id, now()
    deploy.state = "running"
    _audit(db, actor, action, deploy, details)
    db.commit()
    return deploy


@dataclass(frozen=True)
class _Run:
    reach: AgentClients
    actor: Actor
    deploy: Deploy
    lost: threading.Event

    def __call__(self, lease: ExitStack) -> None:
        with lease:
            try:
                self._roll_out()
            except Exception:  # It then shows as interrupted, which is the truth.
                log.exception("Deploy %s was interrupted", self.deploy.id)

    def _roll_out(self) -> None:
        stops = self.deploy.stops
        for stop in stops:
            plan = stop.delivery.plan
            plan.target = plan.target.model_copy(
                update={"url": self.reach.url(stop.target.address)}
            )
        went_well = roll_out(self.reach.client, [s.delivery for s in stops], self, self.lost)
        fleet.check(self.reach, [s.target for s in stops if s.delivery.status != "waiting"])
        with self.reach.database.session() as db:
            ended = update(Deploy).filter_by(id=self.deploy.id, state="running")
            db.execute(ended.values(state="stored" if went_well else "stopped"))
            results = {"results": [f"{stop.target.name}: {stop.delivery.status}" for stop in stops]}
            _audit(db, self.actor, AuditAction.DEPLOY_FINISHED, self.deploy, results)
            db.commit()

    def record(self, delivery: Delivery) -> None:
        if self.lost.is_set():
            raise RuntimeError("The lease ran out, so another replica may have taken over.")
        with self.reach.database.session() as db:
            self.keep(db, next(stop for stop in self.deploy.stops if stop.delivery is delivery))
            db.commit()

    def keep(self, db: Session, stop: TargetDeploy) -> None:
        delivery, deploy = stop.delivery, self.deploy
        targets.lock(db, [stop.target_id])
        values: dict[str, object] = {"record": delivery.model_dump(mode="json")}
        target = update(Target).filter_by(id=stop.target_id)
        if deploy.kind == "rollback":
            if delivery.is_good:
                self._restore_placement(db, stop.target_id)
                db.execute(target.values(last_written_by=None))
        elif not delivery.acknowledged:
            values |= self._place(db, stop)
        this = update(TargetDeploy).filter_by(deploy_id=deploy.id, target_id=stop.target_id)
        db.execute(this.values(status=delivery.status, wrote=delivery.wrote, **values))

    def _place(self, db: Session, stop: TargetDeploy) -> dict[str, object]:
        """A deploy counts as a target's last once it may have written there."""
        delivery, deploy = stop.delivery, self.deploy
        # `stop.target` is as it was when this run began.
        writer = deploy.id if delivery.wrote else stop.target.last_written_by
        db.execute(update(Target).filter_by(id=stop.target_id).values(last_written_by=writer))
        placed = db.get(Placement, (deploy.set_id, stop.target_id))
        previous = placed.deploy_id if placed else None
        if previous == deploy.id:
            if not delivery.wrote and not delivery.is_good:
                self._restore_placement(db, stop.target_id)
            return {}
        if delivery.wrote or delivery.is_good:
            fleet.place(db, deploy.set_id, stop.target_id, deploy.id)
        return {"previous_id": previous}

    def _restore_placement(self, db: Session, target_id: int) -> None:
        deploy = self.deploy
        undone = db.get_one(TargetDeploy, (deploy.undoes_id or deploy.id, target_id))
        undone.undone = deploy.kind == "rollback"
        placed = db.get(Placement, (deploy.set_id, target_id))
        if placed and placed.deploy_id != undone.deploy_id:
            return  # A later deploy still has hooks there, which the fleet must go on watching.
        if undone.previous_id:
            fleet.place(db, deploy.set_id, target_id, undone.previous_id)
        else:
            db.execute(delete(Placement).filter_by(set_id=deploy.set_id, target_id=target_id))


def _audit(
    db: Session, actor: Actor, action: AuditAction, deploy: Deploy, details: Mapping[str, object]
) -> None:
    which = {"deploy": deploy.id, "revision": deploy.revision}
    audit.record(db, actor, action, deploy.hook_set.name, deploy.set_id, **which, **details)
