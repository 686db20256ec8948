"""Which hook set is on which target, and how each stood at the last check."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from sqlalchemy import JSON, ForeignKey, case, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from hookwright.agent_api.client import at_once
from hookwright.agent_api.errors import AgentError
from hookwright.deploy import drift
from hookwright.deploy.drift import Claim, DriftStatus, Snapshot
from hookwright.deploy.records import PushOptions
from hookwright.deploy.wanted import WantedDocument, objections, wanted_from
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.spec.hook_set import read_hook_set
from hookwright.workspace import revisions, targets
from hookwright.workspace.database import upsert
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.tables import Base, NotFoundError, Page, mentions, page_of
from hookwright.workspace.targets import Target

ROWS = 30


class Placement(Base):
    __tablename__ = "placements"

    set_id: Mapped[str] = mapped_column(ForeignKey("hook_sets.id"), primary_key=True)
    target_id: Mapped[int] = mapped_column(ForeignKey("targets.id"), primary_key=True, index=True)
    deploy_id: Mapped[str] = mapped_column(ForeignKey("deploys.id"))
    state: Mapped[str]
    judged_revision: Mapped[int]  # 0 from a write until the next check
    claims: Mapped[list[Any]] = mapped_column(JSON, default=list)

    hook_set: Mapped[SavedHookSet] = relationship(lazy="joined", innerjoin=True)
    deploy: Mapped[Deploy] = relationship()


_LIVE = (
    select(Placement).join(SavedHookSet).join(Target).where(~SavedHookSet.deleted, ~Target.removed)
)


def place(db: Session, set_id: str, target_id: int, deploy_id: str) -> None:
    values = {"deploy_id": deploy_id, "state": "unknown", "judged_revision": 0}
    insert = upsert(db, Placement).values(set_id=set_id, target_id=target_id, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["set_id", "target_id"], set_=values))


def placement(db: Session, set_id: str, target_id: int) -> Placement:
    if found := db.get(Placement, (set_id, targets.get(db, target_id).id)):
        return found
    raise NotFoundError("This hook set is not deployed to this target.")


def placements(db: Session, set_ids: Iterable[str]) -> list[Placement]:
    return list(db.scalars(_LIVE.where(Placement.set_id.in_(set_ids))))


def deployed_to(db: Session, set_ids: Iterable[str]) -> dict[str, list[str]]:
    query = select(Placement.set_id, Target.name).join(Target).where(~Target.removed)
    names: dict[str, list[str]] = {}
    for set_id, name in db.execute(
        query.where(Placement.set_id.in_(set_ids)).order_by(Target.name)
    ):
        names.setdefault(set_id, []).append(name)
    return names


def claims_of_others(db: Session, set_id: str, ids: list[int]) -> dict[int, list[tuple[str, Any]]]:
    found: dict[int, list[tuple[str, Any]]] = {}
    for each in db.scalars(_LIVE.where(Placement.target_id.in_(ids), Placement.set_id != set_id)):
        named = [(each.hook_set.name, tuple(claim)) for claim in each.claims]
        found.setdefault(each.target_id, []).extend(named)
    return found


def counts(db: Session) -> dict[str, int]:
    query = _LIVE.with_only_columns(Placement.state, func.count()).group_by(Placement.state)
    return dict(db.execute(query).all())


def rows(db: Session, page: int, text: str = "") -> Page[SavedHookSet]:
    """Deployed hook sets, those that need attention first."""
    concern = case({"in_sync": 0, "behind": 1, "unknown": 2}, value=Placement.state, else_=3)
    worst = _LIVE.with_only_columns(Placement.set_id, func.max(concern).label("concern"))
    ranked = worst.group_by(Placement.set_id).subquery()
    query = select(SavedHookSet).join(ranked, ranked.c.set_id == SavedHookSet.id)
    query = query.where(mentions(SavedHookSet.keywords, text.strip()))
    query = query.order_by(ranked.c.concern.desc(), SavedHookSet.name, SavedHookSet.id)
    return page_of(db, query.offset((page - 1) * ROWS), ROWS)


def check(reach: AgentClients, chosen: Sequence[Target], with_tools: bool = False) -> None:
    """Reads the targets, and judges everything that is placed on them."""

    def tools_of(target: Target) -> list[str]:
        with suppress(AgentError):
            return reach.agent(target).tool_names() if with_tools else target.tools
        return target.tools

    snapshots = drift.survey(reach.client, [reach.url(each.address) for each in chosen])
    with reach.database.session() as db:
        judge = DriftCheck(db)
        for each, snapshot, tools in zip(chosen, snapshots, at_once(tools_of, chosen), strict=True):
            targets.lock(db, [each.id])
            target = db.get_one(Target, each.id, populate_existing=True)
            if not target.checked_at or target.checked_at <= snapshot.checked_at:
                target.snapshot, target.tools = snapshot.model_dump(mode="json"), tools
                target.checked_at, target.problem = snapshot.checked_at, snapshot.error
                judge.update(target)
            db.commit()


def follow_edits(db: Session) -> None:
    """Judges anew, against the last check, the hook sets that were saved since."""
    stale = _LIVE.where(Placement.judged_revision.not_in([0, SavedHookSet.revision]))
    judge = DriftCheck(db)
    for target_id in db.scalars(stale.with_only_columns(Placement.target_id).distinct()).all():
        targets.lock(db, [target_id])
        judge.update(db.get_one(Target, target_id, populate_existing=True), only_edited=True)
        db.commit()


def snapshot_of(target: Target) -> Snapshot:
    return Snapshot.model_validate(target.snapshot or {"error": "It has not been checked yet."})


class DriftCheck:
    def __init__(self, db: Session) -> None:
        self.db = db
        self.wanted = cache(self._wanted)

    def update(self, target: Target, only_edited: bool = False) -> None:
        snapshot = snapshot_of(target)
        claimed: set[Claim] = set()
        query = _LIVE.where(Placement.target_id == target.id)
        for each in self.db.scalars(query.execution_options(populate_existing=True)).all():
            if not only_edited or each.judged_revision not in (0, each.hook_set.revision):
                wanted, standing = self.standing(each, snapshot)
                each.state, each.judged_revision = standing.state, each.hook_set.revision
                each.claims = sorted(drift.claims(wanted))
            claimed.update(map(tuple, each.claims))
        target.unmanaged = [*drift.unmanaged(snapshot, claimed)]

    def standing(
        self, placed: Placement, snapshot: Snapshot
    ) -> tuple[list[WantedDocument], DriftStatus]:
        last = self.db.get_one(TargetDeploy, (placed.deploy_id, placed.target_id)).delivery
        options = PushOptions(all_fields=last.plan.options.all_fields)
        if (latest := self.wanted(placed.set_id, placed.hook_set.revision)) is not None:
            return latest, drift.standing(latest, snapshot, options, last)
        # The latest revision cannot be pushed, so at best the target is behind.
        deployed = self.wanted(placed.set_id, placed.deploy.revision) or []
        standing = drift.standing(deployed, snapshot, options, last)
        return deployed, DriftStatus("behind") if standing.state == "in_sync" else standing

    def _wanted(self, set_id: str, number: int) -> list[WantedDocument] | None:
        hook_set = read_hook_set(revisions.get(self.db, set_id, number).files)
        is_readable = not any(file.error for file in hook_set.hook_files)
        if is_readable and not any(objections(hook_set.documents, PushOptions())):
            return wanted_from(hook_set.documents)
        return None
