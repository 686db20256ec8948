"""Which hook set is on which target, and how each stood at the last check."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import JSON, ForeignKey, case, delete, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from hookwright.rollouts import history
from hookwright.rollouts.deploys import Deploy
from hookwright.rollouts.states import deploy_in_force
from hookwright.workspace import targets
from hookwright.workspace.database import upsert
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.tables import Base, NotFoundError, Page, mentions, page_of
from hookwright.workspace.targets import Target

ROWS = 30
# `weakened` is the server's own: in sync, beside an unmanaged hook that can undo the guards.
WORST_FIRST = ("missing", "drifted", "weakened", "switched_off", "unknown", "behind", "in_sync")

NOT_JUDGED = 0


class Placement(Base):
    """A hook set on a target. All of it can be worked out again from deploys and a check."""

    __tablename__ = "placements"

    set_id: Mapped[str] = mapped_column(ForeignKey("hook_sets.id"), primary_key=True)
    target_id: Mapped[int] = mapped_column(ForeignKey("targets.id"), primary_key=True, index=True)
    deploy_id: Mapped[str] = mapped_column(ForeignKey("deploys.id"))  # the one in force
    state: Mapped[str]  # one of WORST_FIRST
    judged_revision: Mapped[int]  # NOT_JUDGED from a write until the next check
    claims: Mapped[list[Any]] = mapped_column(JSON, default=list)

    hook_set: Mapped[SavedHookSet] = relationship(lazy="joined", innerjoin=True)
    deploy: Mapped[Deploy] = relationship()


# Those of hook sets and targets that have not been removed.
LIVE_PLACEMENTS = (
    select(Placement).join(SavedHookSet).join(Target).where(~SavedHookSet.deleted, ~Target.removed)
)


def follow_history(db: Session, set_id: str, target_id: int) -> None:
    """Call after any change to a deploy's row. The state is unknown until the next check."""
    deploy_id = deploy_in_force(history.entries(db, set_id, target_id))
    if deploy_id is None:
        db.execute(delete(Placement).filter_by(set_id=set_id, target_id=target_id))
        return
    values = {"deploy_id": deploy_id, "state": "unknown", "judged_revision": NOT_JUDGED}
    insert = upsert(db, Placement).values(set_id=set_id, target_id=target_id, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["set_id", "target_id"], set_=values))


def placement(db: Session, set_id: str, target_id: int) -> Placement:
    if found := db.get(Placement, (set_id, targets.get(db, target_id).id)):
        return found
    raise NotFoundError("This hook set is not deployed to this target.")


def placements(db: Session, set_ids: Iterable[str]) -> list[Placement]:
    query = LIVE_PLACEMENTS.where(Placement.set_id.in_(set_ids))
    return list(db.scalars(query.order_by(Placement.target_id)))


def placements_of_others(db: Session, set_id: str, target_ids: Iterable[int]) -> list[Placement]:
    query = LIVE_PLACEMENTS.where(Placement.target_id.in_(target_ids), Placement.set_id != set_id)
    return list(db.scalars(query))


def deployed_to(db: Session, set_ids: Iterable[str]) -> dict[str, list[str]]:
    """The targets' names, by hook set."""
    query = select(Placement.set_id, Target.name).join(Target).where(~Target.removed)
    query = query.where(Placement.set_id.in_(set_ids)).order_by(Target.name)
    names: dict[str, list[str]] = {}
    for set_id, name in db.execute(query):
        names.setdefault(set_id, []).append(name)
    return names


def counts(db: Session) -> dict[str, int]:
    """How many placements are in each state, the worst first."""
    query = LIVE_PLACEMENTS.with_only_columns(Placement.state, func.count()).group_by(
        Placement.state
    )
    found = dict(db.execute(query).all())
    return {state: found[state] for state in WORST_FIRST if state in found}


def rows(db: Session, page: int, text: str = "") -> Page[SavedHookSet]:
    """Deployed hook sets, those that need attention first."""
    rank = case({state: n for n, state in enumerate(WORST_FIRST)}, value=Placement.state)
    worst = LIVE_PLACEMENTS.with_only_columns(Placement.set_id, func.min(rank).label("rank"))
    ranked = worst.group_by(Placement.set_id).subquery()
    query = select(SavedHookSet).join(ranked, ranked.c.set_id == SavedHookSet.id)
    query = query.where(mentions(SavedHookSet.keywords, text.strip()))
    query = query.order_by(ranked.c.rank, SavedHookSet.name, SavedHookSet.id)
    return page_of(db, query.offset((page - 1) * ROWS), ROWS)
