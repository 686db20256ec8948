"""What has been done to a target, read from the deploys that reached it."""

from collections.abc import Collection

from sqlalchemy import Select, func, select, tuple_
from sqlalchemy.orm import Session, undefer

from hookwright.deploy.records import Delivery
from hookwright.rollouts import deploys
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.rollouts.states import DeployKind, HistoryEntry, Phase

# Tags on the target say what a hook set wrote, so only a service that drops them, or a document
# from before there were tags, depends on how far back this looks.
_RECENT_DELIVERIES = 20

_ENTRIES = (
    select(Deploy.id, Deploy.kind, TargetDeploy.state, TargetDeploy.wrote, Deploy.undoes_id)
    .join_from(TargetDeploy, Deploy)
    .where(TargetDeploy.reached_at.is_not(None))
)


def entries(db: Session, set_id: str, target_id: int) -> list[HistoryEntry]:
    """Oldest first."""
    query = _ENTRIES.where(Deploy.set_id == set_id, TargetDeploy.target_id == target_id)
    return [HistoryEntry(*row) for row in db.execute(query.order_by(TargetDeploy.reached_at))]


def last_write(db: Session, target_id: int) -> HistoryEntry | None:
    """Of any hook set."""
    query = _ENTRIES.where(TargetDeploy.target_id == target_id, TargetDeploy.wrote)
    row = db.execute(query.order_by(TargetDeploy.reached_at.desc()).limit(1)).first()
    return HistoryEntry(*row) if row else None


def deliveries(db: Session, set_id: str, target_ids: Collection[int]) -> dict[int, list[Delivery]]:
    """What this hook set has recently sent to each target or read from it, oldest first."""
    key = tuple_(TargetDeploy.deploy_id, TargetDeploy.target_id)
    query = select(TargetDeploy).where(key.in_(_recent(set_id, target_ids)))
    query = query.options(undefer(TargetDeploy.record)).order_by(TargetDeploy.reached_at)
    found: dict[int, list[Delivery]] = {target_id: [] for target_id in target_ids}
    for each in db.scalars(query):
        found[each.target_id].append(each.delivery)
    return found


def _recent(set_id: str, target_ids: Collection[int]) -> Select[str, int]:
    age = func.row_number().over(
        partition_by=TargetDeploy.target_id, order_by=TargetDeploy.reached_at.desc()
    )
    numbered = (
        select(TargetDeploy.deploy_id, TargetDeploy.target_id, age.label("age"))
        .join(Deploy)
        .where(Deploy.set_id == set_id, TargetDeploy.target_id.in_(target_ids))
        .where(TargetDeploy.reached_at.is_not(None))
        .subquery()
    )
    keys = select(numbered.c.deploy_id, numbered.c.target_id)
    return keys.where(numbered.c.age <= _RECENT_DELIVERIES)


def last_pushed_revision(db: Session, set_id: str, target_id: int, all_fields: bool) -> int:
    """Of the latest push that was stored and has not been rolled back. 0 if there is none.

    With `all_fields`, only such pushes count: instructions that were written long ago may be
    going out for the first time.
    """
    finished = [entry for entry in entries(db, set_id, target_id) if entry.state.is_done]
    undone = {entry.undoes_id for entry in finished}
    for entry in reversed(finished):
        if entry.kind is DeployKind.DEPLOY and entry.deploy_id not in undone:
            deploy = db.get_one(Deploy, entry.deploy_id)
            if not all_fields or deploy.options.all_fields:
                return deploy.revision
    return 0


def busy_target_ids(db: Session, except_deploy: str = "") -> set[int]:
    """The targets that a running deploy has yet to finish."""
    running = db.scalars(select(Deploy.id).filter_by(phase=Phase.RUNNING))
    others = deploys.alive(db, running) - {except_deploy}
    query = select(TargetDeploy.target_id, TargetDeploy.state)
    rows = db.execute(query.where(TargetDeploy.deploy_id.in_(others)))
    return {target_id for target_id, state in rows if not state.is_done}
