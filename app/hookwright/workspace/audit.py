"""Who did what. Triggers in the database refuse to change or delete an event."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, tzinfo
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, ForeignKey, Index, select, tuple_
from sqlalchemy.orm import Mapped, Session, mapped_column

from hookwright.workspace.database import Database
from hookwright.workspace.people import Actor
from hookwright.workspace.tables import PAGE_SIZE, Base, Page, keywords_of, mentions, now, page_of

_KEYS = ("action", "actor_id", "subject_id")


class AuditAction(StrEnum):
    SET_CREATED = "set.created"
    SET_SAVED = "set.saved"
    SET_RENAMED = "set.renamed"
    SET_TAGGED = "set.tagged"
    SET_DUPLICATED = "set.duplicated"
    SET_DELETED = "set.deleted"
    SET_UNDELETED = "set.undeleted"
    REVISION_RESTORED = "revision.restored"
    REVIEW_PROPOSED = "review.proposed"
    REVIEW_COMMENTED = "review.commented"
    REVIEW_APPROVED = "review.approved"
    REVIEW_REJECTED = "review.rejected"
    REVIEW_WITHDRAWN = "review.withdrawn"
    REVIEW_REOPENED = "review.reopened"
    CASE_JUDGED = "review.case_judged"
    DEPLOY_STARTED = "deploy.started"
    DEPLOY_RESUMED = "deploy.resumed"
    DEPLOY_FINISHED = "deploy.finished"
    DEPLOY_ACKNOWLEDGED = "deploy.acknowledged"
    DEPLOY_HALTED = "deploy.halted"
    ROLLBACK_STARTED = "deploy.rollback_started"
    ROLLBACK_FAILED = "deploy.rollback_failed"
    ROLLED_BACK = "deploy.rolled_back"
    TARGET_ADDED = "target.added"
    TARGET_CHANGED = "target.changed"
    HOOK_SWITCHED_OFF = "target.hook_switched_off"
    HOOK_SWITCHED_ON = "target.hook_switched_on"
    HOOK_ACCEPTED = "target.hook_accepted"
    HOOK_UNACCEPTED = "target.hook_unaccepted"
    ENVIRONMENTS_ORDERED = "target.environments_ordered"
    TARGET_REMOVED = "target.removed"
    LIVE_CHAT = "target.live_chat"
    REPLAYED = "target.replayed"
    PULLED = "target.pulled"
    MODEL_CHANGED = "model.changed"
    SIGNED_IN = "person.signed_in"
    ROLE_CHANGED = "person.role_changed"
    PERSON_BLOCKED = "person.blocked"
    SESSION_REVOKED = "session.revoked"
    TOKEN_CREATED = "token.created"
    TOKEN_REVOKED = "token.revoked"


def _keywords(inserting: Any) -> str:
    row = inserting.get_current_parameters()
    targets = row["details"].get("targets", [])
    target_ids = (_whole_line(f"target/{each}") for each in row["details"].get("target_ids", []))
    return keywords_of(row["actor"], row["subject"], *targets, *target_ids)


def _whole_line(word: str) -> str:
    return f"\n{word}\n"


class Event(Base):
    __tablename__ = "audit_events"
    __table_args__ = (Index(None, "at", "id"), *(Index(None, key, "at", "id") for key in _KEYS))

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)
    actor_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    actor: Mapped[str]
    action: Mapped[str]
    subject: Mapped[str]
    subject_id: Mapped[str]
    details: Mapped[dict[str, Any]]
    keywords: Mapped[str] = mapped_column(default=_keywords, deferred=True)


@dataclass(frozen=True)
class Filter:
    action: AuditAction | None = None
    actor_id: int | None = None
    subject_id: str | None = None
    since: date | None = None
    until: date | None = None
    text: str = ""  # Part of the name of the actor, the subject or a target.
    zone: tzinfo = UTC  # in which `since` and `until` are days


def record(
    db: Session,
    actor: Actor,
    action: AuditAction,
    subject: str,
    subject_id: str = "",
    /,
    **details: Any,
) -> None:
    """Joins the caller's transaction, so that a change and its event are kept or lost together.

    `subject` is the name of what was acted on. `subject_id` finds it again after a rename.
    """
    db.add(
        Event(
            actor_id=actor.id,
            actor=actor.name,
            action=AuditAction(action).value,
            subject=subject,
            subject_id=subject_id,
            details=details,
        )
    )


def search(
    db: Session, only: Filter, before: int | None = None, size: int = PAGE_SIZE
) -> Page[Event]:
    query = select(Event).order_by(Event.at.desc(), Event.id.desc())
    if only.action:
        query = query.filter_by(action=only.action)
    if only.actor_id:
        query = query.filter_by(actor_id=only.actor_id)
    if only.subject_id:
        query = query.where(_is_about(only.subject_id))
    if only.since:
        query = query.where(Event.at >= datetime.combine(only.since, time.min, only.zone))
    if only.until:
        query = query.where(Event.at <= datetime.combine(only.until, time.max, only.zone))
    if only.text:
        query = query.where(mentions(Event.keywords, only.text))
    if before and (last := db.get(Event, before)):
        query = query.where(tuple_(Event.at, Event.id) < (last.at, last.id))
    return page_of(db, query, size)


def name_of(db: Session, subject_id: str) -> str:
    """What the subject was called in its latest event."""
    latest = select(Event.subject).filter_by(subject_id=subject_id)
    return db.scalar(latest.order_by(Event.at.desc(), Event.id.desc()).limit(1)) or subject_id


def _is_about(subject_id: str) -> ColumnElement[bool]:
    """A push or a review is about its hook set, and also about each of its targets."""
    is_subject = Event.subject_id == subject_id
    if not subject_id.startswith("target/"):
        return is_subject
    return is_subject | mentions(Event.keywords, _whole_line(subject_id))


def batches(database: Database, only: Filter) -> Iterator[list[Event]]:
    """Every matching event, newest first. A slow reader holds no connection."""
    before = None
    while True:
        with database.session() as db:
            page = search(db, only, before, size=1000)
        yield page.rows
        if not page.more:
            return
        before = page.rows[-1].id
