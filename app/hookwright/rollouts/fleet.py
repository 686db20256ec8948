"""Which hook set is on which target, and how each stood at the last check."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

from sqlalchemy import JSON, ForeignKey, case, delete, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from hookwright.agent_api.client import at_once
from hookwright.agent_api.errors import AgentError
from hookwright.deploy import drift
from hookwright.deploy.claims import claim_name
from hookwright.deploy.drift import DriftStatus
from hookwright.deploy.records import Delivery, PushOptions
from hookwright.deploy.snapshot import Snapshot, survey
from hookwright.deploy.switch import switches_in
from hookwright.deploy.unmanaged import weakening_hooks
from hookwright.deploy.wanted_set import WantedSet
from hookwright.errors import HookwrightError
from hookwright.rollouts import history, projects
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.rollouts.deploys import Deploy
from hookwright.rollouts.states import deploy_in_force
from hookwright.spec.hook_set import HookSet
from hookwright.workspace import audit, revisions, targets
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.database import upsert
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.people import Actor
from hookwright.workspace.tables import Base, NotFoundError, Page, mentions, page_of
from hookwright.workspace.targets import Target

ROWS = 30
# `weakened` is the server's own: in sync, beside an unmanaged hook that can undo the guards.
WORST_FIRST = ("missing", "drifted", "weakened", "switched_off", "unknown", "behind", "in_sync")

_NOT_JUDGED = 0
_SNAPSHOT_COLUMNS = {"error", "checked_at"}


class Placement(Base):
    """A hook set on a target. All of it can be worked out again from deploys and a check."""

    __tablename__ = "placements"

    set_id: Mapped[str] = mapped_column(ForeignKey("hook_sets.id"), primary_key=True)
    target_id: Mapped[int] = mapped_column(ForeignKey("targets.id"), primary_key=True, index=True)
    deploy_id: Mapped[str] = mapped_column(ForeignKey("deploys.id"))  # the one in force
    state: Mapped[str]  # one of WORST_FIRST
    judged_revision: Mapped[int]  # _NOT_JUDGED from a write until the next check
    claims: Mapped[list[Any]] = mapped_column(JSON, default=list)

    hook_set: Mapped[SavedHookSet] = relationship(lazy="joined", innerjoin=True)
    deploy: Mapped[Deploy] = relationship()


_LIVE = (
    select(Placement).join(SavedHookSet).join(Target).where(~SavedHookSet.deleted, ~Target.removed)
)


def follow_history(db: Session, set_id: str, target_id: int) -> None:
    """Call after any change to a deploy's row. The state is unknown until the next check."""
    deploy_id = deploy_in_force(history.entries(db, set_id, target_id))
    if deploy_id is None:
        db.execute(delete(Placement).filter_by(set_id=set_id, target_id=target_id))
        return
    values = {"deploy_id": deploy_id, "state": "unknown", "judged_revision": _NOT_JUDGED}
    insert = upsert(db, Placement).values(set_id=set_id, target_id=target_id, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["set_id", "target_id"], set_=values))


def placement(db: Session, set_id: str, target_id: int) -> Placement:
    if found := db.get(Placement, (set_id, targets.get(db, target_id).id)):
        return found
    raise NotFoundError("This hook set is not deployed to this target.")


def placements(db: Session, set_ids: Iterable[str]) -> list[Placement]:
    query = _LIVE.where(Placement.set_id.in_(set_ids))
    return list(db.scalars(query.order_by(Placement.target_id)))


def placements_of_others(db: Session, set_id: str, target_ids: Iterable[int]) -> list[Placement]:
    query = _LIVE.where(Placement.target_id.in_(target_ids), Placement.set_id != set_id)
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
    query = _LIVE.with_only_columns(Placement.state, func.count()).group_by(Placement.state)
    found = dict(db.execute(query).all())
    return {state: found[state] for state in WORST_FIRST if state in found}


def rows(db: Session, page: int, text: str = "") -> Page[SavedHookSet]:
    """Deployed hook sets, those that need attention first."""
    rank = case({state: n for n, state in enumerate(WORST_FIRST)}, value=Placement.state)
    worst = _LIVE.with_only_columns(Placement.set_id, func.min(rank).label("rank"))
    ranked = worst.group_by(Placement.set_id).subquery()
    query = select(SavedHookSet).join(ranked, ranked.c.set_id == SavedHookSet.id)
    query = query.where(mentions(SavedHookSet.keywords, text.strip()))
    query = query.order_by(ranked.c.rank, SavedHookSet.name, SavedHookSet.id)
    return page_of(db, query.offset((page - 1) * ROWS), ROWS)


def check(clients: AgentClients, chosen: Sequence[Target], with_tools: bool = False) -> None:
    """Reads the targets, and judges everything that is placed on them."""

    def tools_of(target: Target) -> list[str]:
        with suppress(AgentError):
            return clients.agent(target).tool_names()
        return target.tools

    snapshots = survey(clients.client, [clients.url(each.address) for each in chosen])
    catalogues = at_once(tools_of, chosen) if with_tools else [None] * len(chosen)
    with clients.database.session() as db:
        drift_check = DriftCheck(db)
        for each, snapshot, tools in zip(chosen, snapshots, catalogues, strict=True):
            target = _locked(db, each.id)
            if tools is not None:
                target.tools = tools
            is_newest = not target.checked_at or target.checked_at <= snapshot.checked_at
            if is_newest:
                target.checked_at, target.problem = snapshot.checked_at, snapshot.error
                target.snapshot = snapshot.model_dump(mode="json", exclude=_SNAPSHOT_COLUMNS)
                drift_check.update(target, after_reading=True)
            db.commit()


def judge_again(db: Session, target_ids: Iterable[int]) -> None:
    """Against the last check, for when something other than the target has changed."""
    drift_check = DriftCheck(db)
    for target_id in target_ids:
        drift_check.update(_locked(db, target_id), after_reading=False)
        db.commit()


def follow_edits(db: Session) -> None:
    """Judges again wherever a hook set was saved since the last check."""
    edited = _LIVE.where(Placement.judged_revision.not_in([_NOT_JUDGED, SavedHookSet.revision]))
    judge_again(db, db.scalars(edited.with_only_columns(Placement.target_id).distinct()).all())


def accept_hook(db: Session, actor: Actor, target_id: int, name: str, accepted: bool) -> None:
    """Says that an unmanaged hook may stay although it can weaken the guards, or takes it back."""
    target = _locked(db, targets.get(db, target_id).id)
    if name not in (*target.weakening_hooks, *target.accepted_hooks):
        raise HookwrightError(f"{target.name} has no unmanaged hook {name} that weakens a guard.")
    others = [each for each in target.accepted_hooks if each != name]
    target.accepted_hooks = [*others, name] if accepted else others
    action = AuditAction.HOOK_ACCEPTED if accepted else AuditAction.HOOK_UNACCEPTED
    audit.record(db, actor, action, target.name, target.subject_id, hook=name)
    judge_again(db, [target.id])


def snapshot_of(target: Target) -> Snapshot:
    if target.snapshot is None:
        return Snapshot(error="It has not been checked yet.")
    in_columns = {"error": target.problem, "checked_at": target.checked_at}
    return Snapshot.model_validate(target.snapshot | in_columns)


def accepted_fields(past: Iterable[Delivery]) -> tuple[str, ...]:
    """The settings that a target is known to drop, since somebody acknowledged it."""
    return tuple(sorted({name for each in past for name in each.plan.options.accept_dropped}))


def drift_options(in_force: Deploy, past: Iterable[Delivery]) -> PushOptions:
    """A target is compared in the way that it was deployed."""
    all_fields = in_force.options.all_fields
    return PushOptions(all_fields=all_fields, accept_dropped=accepted_fields(past))


def _locked(db: Session, target_id: int) -> Target:
    targets.lock(db, [target_id])
    return db.get_one(Target, target_id, populate_existing=True)


class DriftCheck:
    """Judges placements against their targets' snapshots, reading each revision once."""

    def __init__(self, db: Session) -> None:
        self.db = db
        self.hook_set = cache(self._hook_set)
        self.wanted = cache(self._wanted)
        self.deploy = cache(partial(db.get_one, Deploy))  # A session forgets what nobody holds.

    def update(self, target: Target, after_reading: bool) -> None:
        snapshot = snapshot_of(target)
        query = _LIVE.where(Placement.target_id == target.id)
        placed = self.db.scalars(query.execution_options(populate_existing=True)).all()
        # A snapshot from before the last write says nothing of what was written.
        judged = [each for each in placed if after_reading or each.judged_revision != _NOT_JUDGED]
        for each in judged:
            status = self.status(each, target, snapshot)
            each.state, each.judged_revision = status.state, each.hook_set.revision
            if status.state != "unknown" or not each.claims:
                each.claims = sorted(status.claims)
        if not snapshot.error:
            claimed = {tuple(claim) for each in placed for claim in each.claims}
            self._note_other_hooks(target, snapshot, claimed)
        for each in judged:
            if each.state == "in_sync" and target.unaccepted_hooks:
                each.state = "weakened"

    def status(self, placed: Placement, target: Target, snapshot: Snapshot) -> DriftStatus:
        latest = self.status_against(placed.hook_set.revision, placed, target, snapshot)
        if latest:
            return latest
        # The latest revision cannot be pushed, so at best the target is behind.
        deployed = self.status_against(placed.deploy.revision, placed, target, snapshot)
        if deployed is None:
            return DriftStatus("unknown", error="The hook set has errors for this environment.")
        return replace(deployed, state="behind") if deployed.state == "in_sync" else deployed

    def status_against(
        self, revision: int, placed: Placement, target: Target, snapshot: Snapshot
    ) -> DriftStatus | None:
        """None if that revision could not be pushed to this target."""
        hook_set = self.hook_set(placed.set_id, revision)
        if hook_set is None:
            return None
        past = history.deliveries(self.db, placed.set_id, target.id)
        wanted = self.wanted(
            placed.set_id, revision, drift_options(self.deploy(placed.deploy_id), past)
        )
        environment = projects.environment_for(hook_set, target)
        if wanted.resolve(environment).objections:
            return None
        return drift.drift_of(wanted, environment, snapshot, past)

    def _note_other_hooks(self, target: Target, snapshot: Snapshot, claimed: set[Any]) -> None:
        unmanaged = drift.unmanaged(snapshot, claimed)
        weakening = weakening_hooks(snapshot, unmanaged)
        switches = (each for body in snapshot.documents.values() for each in switches_in(body))
        target.unmanaged = list(unmanaged)
        target.weakening_hooks = {claim_name(claim): why for claim, why in weakening.items()}
        target.switches = [each.model_dump(mode="json") for each in switches]

    def _hook_set(self, set_id: str, revision: int) -> HookSet | None:
        try:
            return revisions.get(self.db, set_id, revision).hook_set().require_readable()
        except HookwrightError:
            return None

    def _wanted(self, set_id: str, revision: int, options: PushOptions) -> WantedSet:
        hook_set = self.hook_set(set_id, revision)
        assert hook_set is not None
        return WantedSet(hook_set, options, projects.identity_of(set_id))
