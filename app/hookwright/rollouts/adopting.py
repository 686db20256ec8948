"""Takes what is running into a hook set. Nothing here writes to a target."""

from sqlalchemy.orm import Session

from hookwright.deploy import drift, records
from hookwright.deploy.adopt import adopted
from hookwright.deploy.drift import Snapshot
from hookwright.deploy.pull import pulled_files
from hookwright.deploy.records import Delivery, PushOptions, TargetPlan
from hookwright.errors import HookwrightError
from hookwright.rollouts import fleet
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.workspace import audit, hook_sets, revisions, targets
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.people import Actor
from hookwright.workspace.targets import Target


def pull(reach: AgentClients, actor: Actor, target_id: int, only_unmanaged: bool) -> SavedHookSet:
    with reach.database.session() as db:
        target = targets.get(db, target_id)
    fleet.check(reach, [target])
    with reach.database.session() as db:
        target = targets.get(db, target_id)
        snapshot = _readable(target)
        chosen = (
            [*map(tuple, target.unmanaged)] if only_unmanaged else drift.unmanaged(snapshot, ())
        )
        if not chosen:
            raise HookwrightError(f"{target.name} has no hook to pull.")
        hook_set = hook_sets.create(
            db, actor, f"From {target.name}", pulled_files(snapshot, chosen)
        )
        _record(db, actor, hook_set.id, hook_set.revision, target, PushOptions())
        return hook_set


def adopt(db: Session, actor: Actor, set_id: str, target_id: int, base: int) -> None:
    """Saves a revision that says what the target ran at its last check."""
    placed, target = fleet.placement(db, set_id, target_id), targets.get(db, target_id)
    judge = fleet.DriftCheck(db)
    if placed.hook_set.revision != base or judge.wanted(set_id, base) is None:
        raise HookwrightError("The hook set has changed or has errors. Open it, then try again.")
    files = revisions.get(db, set_id, base).files
    edited = adopted(files, judge.standing(placed, _readable(target))[1].changes)
    if edited == files:
        raise HookwrightError(f"{target.name} has no edit to adopt.")
    options = PushOptions(all_fields=placed.deploy.all_fields)
    saved = hook_sets.save(db, actor, set_id, base, edited, f"Adopted from {target.name}")
    _record(db, actor, set_id, saved.number, target, options)


def _readable(target: Target) -> Snapshot:
    snapshot = fleet.snapshot_of(target)
    if snapshot.error:
        raise HookwrightError(f"{target.name} could not be read. {snapshot.error}")
    return snapshot


def _record(
    db: Session, actor: Actor, set_id: str, revision: int, target: Target, options: PushOptions
) -> None:
    """Makes this revision the one that later edits, on either side, are told apart from."""
    judge, live = fleet.DriftCheck(db), fleet.snapshot_of(target).documents
    wanted = judge.wanted(set_id, revision) or []
    changes = [each.change(live.get(each.key), options) for each in wanted]
    plan = TargetPlan(
        target=records.PushTarget(url=target.address), changes=changes, options=options
    )
    stored = {change.key: change.before for change in changes}
    delivery = Delivery(plan=plan, status="waiting" if plan.writes else "stored", stored=stored)
    deploy = Deploy(
        kind="adoption",
        set_id=set_id,
        revision=revision,
        all_fields=options.all_fields,
        state="stored",
        actor_id=actor.id,
        stops=[TargetDeploy(target_id=target.id, record=delivery.model_dump(mode="json"))],
    )
    targets.lock(db, [target.id])
    db.add(deploy)
    db.flush()
    fleet.place(db, set_id, target.id, deploy.id)
    judge.update(target)
    details = {"hook_set": set_id, "revision": revision}
    audit.record(db, actor, audit.AuditAction.PULLED, target.name, target.subject_id, **details)
    db.commit()
