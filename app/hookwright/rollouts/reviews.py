"""A review is of one stored plan, so it is bound to that content, those targets and options."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from hookwright.errors import HookwrightError
from hookwright.rollouts import deploys
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.workspace import audit, hook_sets, revisions
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.people import Actor, Person
from hookwright.workspace.tables import LARGEST_INTEGER, Base, NotFoundError, Page, now, page_of

MAX_TEXT = 4000


class Comment(Base):
    __tablename__ = "review_comments"

    id: Mapped[int] = mapped_column(primary_key=True)
    review_id: Mapped[int] = mapped_column(ForeignKey("reviews.id"), index=True)
    author_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    at: Mapped[datetime] = mapped_column(default=now)
    action: Mapped[str]
    text: Mapped[str]

    author: Mapped[Person] = relationship(lazy="joined", innerjoin=True)


class Review(Base):
    __tablename__ = "reviews"

    id: Mapped[int] = mapped_column(primary_key=True)
    deploy_id: Mapped[str] = mapped_column(ForeignKey("deploys.id"), unique=True)
    proposer_id: Mapped[int] = mapped_column(ForeignKey("people.id"))
    proposed_at: Mapped[datetime] = mapped_column(default=now)
    latest_revision: Mapped[int]  # of the hook set, when this was proposed
    base_revision: Mapped[int]  # what the targets run; 0 for nothing
    protected_ids: Mapped[
        list[int]
    ]  # the targets that the base and the writers were worked out for
    writer_ids: Mapped[list[int]]
    decision: Mapped[str] = mapped_column(default="open")  # or approved, rejected, withdrawn
    checks: Mapped[dict[str, Any] | None]  # the suite's results, and the verdicts that changed
    verdicts: Mapped[dict[str, Any]] = mapped_column(default=dict)  # given by people

    deploy: Mapped[Deploy] = relationship(lazy="selectin")
    proposer: Mapped[Person] = relationship(lazy="joined", innerjoin=True)
    comments: Mapped[list[Comment]] = relationship(order_by=Comment.id)

    @property
    def is_void(self) -> bool:
        return self.deploy.hook_set.revision != self.latest_revision or self.deploy.hook_set.deleted

    @property
    def state(self) -> str:
        if self.decision in ("rejected", "withdrawn"):
            return self.decision
        return "shipped" if self.deploy.started_at else "void" if self.is_void else self.decision

    @property
    def suite_problem(self) -> str:
        if not self.checks:
            return "The test suite has not run yet."
        if failed := self.checks.get("failed"):
            return f"{failed} of {failed + self.checks['passed']} test cases fail or are undecided."
        return str(self.checks.get("error", ""))


class NotAReviewerError(HookwrightError):
    http_status = 403


class ReviewStateError(HookwrightError):
    http_status = 409


def get(db: Session, review_id: int) -> Review:
    if 0 < review_id <= LARGEST_INTEGER and (review := db.get(Review, review_id)):
        return review
    raise NotFoundError("No review has this address.")


def of_deploy(db: Session, deploy_id: str) -> Review | None:
    return db.scalar(select(Review).filter_by(deploy_id=deploy_id))


def history(db: Session, before: int | None = None) -> Page[Review]:
    query = select(Review).order_by(Review.id.desc())
    return page_of(db, query.where(Review.id < before) if before else query)


def propose(db: Session, actor: Actor, deploy_id: str, text: str = "") -> Review:
    hook_set = hook_sets.lock(db, deploys.get(db, deploy_id).set_id)
    deploy = deploys.get(db, deploy_id)
    if deploy.kind != "deploy" or deploy.started_at or of_deploy(db, deploy_id):
        raise ReviewStateError("This plan has been used already. Make a new one.")
    if deploy.refusals:
        raise HookwrightError(" ".join(deploy.refusals))
    if not deploy.protected:
        raise HookwrightError("No target of this plan is protected, so it needs no review.")
    bases = {_running_revision(db, deploy, each.id) for each in deploy.protected}
    writers = (revisions.writers_between(db, deploy.set_id, n, deploy.revision) for n in bases)
    review = Review(
        deploy=deploy,
        proposer_id=actor.id,
        latest_revision=hook_set.revision,
        base_revision=min(bases),
        protected_ids=[each.id for each in deploy.protected],
        # Choosing the targets and the options is part of the change, too.
        writer_ids=sorted({actor.id, deploy.actor_id}.union(*writers)),
    )
    db.add(review)
    db.flush()
    return _note(db, actor, review, AuditAction.REVIEW_PROPOSED, text)


def comment(db: Session, actor: Actor, review_id: int, text: str = "") -> Review:
    if not text.strip():
        raise HookwrightError("Write a comment first.")
    return _note(db, actor, get(db, review_id), AuditAction.REVIEW_COMMENTED, text)


def approve(db: Session, actor: Actor, review_id: int, text: str = "") -> Review:
    review = _as_reviewer(db, actor, review_id, "open")
    if review.suite_problem:
        raise ReviewStateError(f"It cannot be approved. {review.suite_problem}")
    review.decision = "approved"
    return _note(db, actor, review, AuditAction.REVIEW_APPROVED, text)


def reject(db: Session, actor: Actor, review_id: int, text: str = "") -> Review:
    review = _as_reviewer(db, actor, review_id, "open", "approved")
    review.decision = "rejected"
    return _note(db, actor, review, AuditAction.REVIEW_REJECTED, text)


def withdraw(db: Session, actor: Actor, review_id: int, text: str = "") -> Review:
    review = locked(db, review_id, "open", "approved")
    if actor.id not in review.writer_ids:
        raise NotAReviewerError(
            "Only those who made a proposal can withdraw it. Reject it instead."
        )
    review.decision = "withdrawn"
    return _note(db, actor, review, AuditAction.REVIEW_WITHDRAWN, text)


Response = Literal["comment", "approve", "reject", "withdraw"]
RESPONSES = {"comment": comment, "approve": approve, "reject": reject, "withdraw": withdraw}


def judge(db: Session, actor: Actor, review_id: int, key: str, ok: bool, reason: str) -> Review:
    """Records a person's verdict on an undecided hook. The suite must then run again."""
    review = _as_reviewer(db, actor, review_id, "open")
    cases = (review.checks or {}).get("cases", ())
    asked = {each["key"]: (case, each) for case in cases for each in case["questions"]}
    if key not in asked:
        raise ReviewStateError("The suite no longer asks this. Reload the review.")
    case, question = asked[key]
    review.verdicts = review.verdicts | {key: {"by": actor.name, "ok": ok, "reason": reason}}
    review.checks = None
    said = f"{question['hook']} {'passes' if ok else 'rejects'} in “{case['name']}”. {reason}"
    return _note(db, actor, review, AuditAction.CASE_JUDGED, said)


def locked(db: Session, review_id: int, *states: str) -> Review:
    """Shares the hook set's lock with saves and deploys, so none of them can cross."""
    hook_sets.lock(db, get(db, review_id).deploy.set_id, even_deleted=True)
    db.expunge_all()
    review = get(db, review_id)
    if review.state not in states:
        advice = " The hook set changed, so propose it again." if review.state == "void" else ""
        raise ReviewStateError(f"This review is {review.state}.{advice}")
    return review


def _as_reviewer(db: Session, actor: Actor, review_id: int, *states: str) -> Review:
    review = locked(db, review_id, *states)
    if actor.id in review.writer_ids:
        raise NotAReviewerError("You wrote or proposed part of this change. Ask someone else.")
    return review


def _running_revision(db: Session, deploy: Deploy, target_id: int) -> int:
    query = select(Deploy.revision).join(TargetDeploy).order_by(Deploy.started_at.desc()).limit(1)
    query = query.where(Deploy.set_id == deploy.set_id, Deploy.kind == "deploy")
    query = query.where(
        TargetDeploy.target_id == target_id,
        TargetDeploy.status.startswith("stored"),
        ~TargetDeploy.undone,
    )
    # Instructions that were written long ago may be going out for the first time.
    return db.scalar(query.where(Deploy.all_fields) if deploy.all_fields else query) or 0


def _note(db: Session, actor: Actor, review: Review, action: AuditAction, text: str) -> Review:
    if len(text) > MAX_TEXT:
        raise HookwrightError(f"A comment has at most {MAX_TEXT:,} characters. Shorten it.")
    deploy = review.deploy
    db.add(Comment(review_id=review.id, author_id=actor.id, action=action.value, text=text.strip()))
    details = {"review": review.id, "revision": deploy.revision} | ({"text": text} if text else {})
    audit.record(db, actor, action, deploy.hook_set.name, deploy.set_id, **details)
    db.commit()
    return review
