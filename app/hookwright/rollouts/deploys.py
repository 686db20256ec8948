"""Plans that were shown to someone, and what became of them."""

import secrets
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import ForeignKey, Index, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship, selectinload

from hookwright.deploy.apply import in_waves
from hookwright.deploy.records import Delivery, PushOptions
from hookwright.workspace.hook_sets import SavedHookSet
from hookwright.workspace.leases import Lease
from hookwright.workspace.people import Person
from hookwright.workspace.tables import Base, NotFoundError, Page, now, page_of
from hookwright.workspace.targets import Target

PLAN_LIFE = timedelta(days=1)  # unless it is under review


class TargetDeploy(Base):
    """One target of a deploy."""

    __tablename__ = "deploy_stops"

    deploy_id: Mapped[str] = mapped_column(
        ForeignKey("deploys.id", ondelete="CASCADE"), primary_key=True
    )
    target_id: Mapped[int] = mapped_column(ForeignKey("targets.id"), primary_key=True, index=True)
    record: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    status: Mapped[str] = mapped_column(default="waiting")
    wrote: Mapped[bool] = mapped_column(default=False)
    undone: Mapped[bool] = mapped_column(default=False)
    previous_id: Mapped[str | None]  # the deploy that had put this hook set here before

    target: Mapped[Target] = relationship(lazy="joined", innerjoin=True)

    @cached_property
    def delivery(self) -> Delivery:
        return Delivery.model_validate(self.record)


class Deploy(Base):
    __tablename__ = "deploys"
    __table_args__ = (Index(None, "state", "planned_at"),)

    id: Mapped[str] = mapped_column(primary_key=True, default=lambda: secrets.token_hex(6))
    # An adoption writes nothing: it records that a revision was read from a target.
    kind: Mapped[str]  # deploy, rollback or adoption
    set_id: Mapped[str] = mapped_column(ForeignKey("hook_sets.id"), index=True)
    revision: Mapped[int]
    all_fields: Mapped[bool] = mapped_column(default=False)
    # planned, running, stored, stopped or rolled_back. `state_of` tells two more apart.
    state: Mapped[str] = mapped_column(default="planned")
    actor_id: Mapped[int] = mapped_column(ForeignKey("people.id"))  # who planned, then who started
    planned_at: Mapped[datetime] = mapped_column(default=now)
    started_at: Mapped[datetime | None] = mapped_column(index=True)
    undoes_id: Mapped[str | None]
    reason: Mapped[str] = mapped_column(default="")

    hook_set: Mapped[SavedHookSet] = relationship(lazy="joined", innerjoin=True)
    actor: Mapped[Person] = relationship(lazy="joined", innerjoin=True)
    stops: Mapped[list[TargetDeploy]] = relationship(
        lazy="selectin", order_by=TargetDeploy.target_id
    )

    @property
    def options(self) -> PushOptions:
        return self.stops[0].delivery.plan.options

    @property
    def waves(self) -> list[list[TargetDeploy]]:
        return in_waves(self.stops, lambda stop: stop.delivery.plan.target.environment)

    @property
    def protected(self) -> list[Target]:
        return [stop.target for stop in self.stops if stop.target.protected]

    @property
    def refusals(self) -> list[str]:
        """What is wrong with the plan itself."""
        plans = [(stop.target.name, stop.delivery.plan) for stop in self.stops]
        found = [text for _, plan in plans for text in (*plan.objections, *plan.unagreed_losses)]
        if self.kind == "deploy":  # One agent that is down must not hold up a rollback.
            found += [
                f"{name} could not be read. {plan.error}" for name, plan in plans if plan.error
            ]
        return list(dict.fromkeys(found))


def get(db: Session, deploy_id: str) -> Deploy:
    db.expunge_all()  # A stop that is already loaded keeps the delivery that it parsed.
    whole = selectinload(Deploy.stops).undefer(TargetDeploy.record)
    if deploy := db.get(Deploy, deploy_id, options=[whole]):
        return deploy
    raise NotFoundError("No deploy has this address. A plan that nobody used is kept for a day.")


def history(db: Session, before: datetime | None = None, set_id: str = "") -> Page[Deploy]:
    query = select(Deploy).where(Deploy.started_at.is_not(None)).order_by(Deploy.started_at.desc())
    if before:
        query = query.where(Deploy.started_at < before)
    return page_of(db, query.where(Deploy.set_id == set_id) if set_id else query)


def lease_name(deploy_id: str) -> str:
    return f"deploy/{deploy_id}"


def alive(db: Session, deploy_ids: Iterable[str]) -> set[str]:
    """Those that some replica is working on."""
    names = {lease_name(each): each for each in deploy_ids}
    held = select(Lease.name).where(Lease.name.in_(names), Lease.expires_at > now())
    return {names[name] for name in db.scalars(held)}


def state_of(db: Session, deploy: Deploy) -> str:
    if deploy.state == "running" and not alive(db, [deploy.id]):
        # It may have finished, and let go of its lease, since it was read.
        state = db.scalars(select(Deploy.state).filter_by(id=deploy.id)).one()
        return "interrupted" if state == "running" else "running"
    if deploy.state == "rolled_back" and any(s.wrote and not s.undone for s in deploy.stops):
        return "rollback_incomplete"
    return deploy.state
