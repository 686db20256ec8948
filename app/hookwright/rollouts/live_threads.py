"""Checks and audits each use of a target's threads, which the server makes as itself."""

from typing import Any

from sqlalchemy.orm import Session

from hookwright.agent_api.agent import Agent
from hookwright.errors import HookwrightError
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.workspace import audit, targets
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.people import Actor
from hookwright.workspace.targets import Target

_REMEMBERED_MESSAGES = 1000


class NotAllowedError(HookwrightError):
    http_status = 403


def allowing(db: Session) -> list[Target]:
    return [target for target in targets.listed(db) if target.allows_threads]


def allowed_target(db: Session, target_id: int) -> Target:
    target = targets.get(db, target_id)
    if not target.allows_threads:
        raise NotAllowedError(
            f"Live chat and replay are off for {target.name}. An admin can allow them under "
            "Settings, Targets."
        )
    return target


def open_agent(
    clients: AgentClients, actor: Actor, target_id: int, action: AuditAction, /, **details: Any
) -> tuple[Target, Agent]:
    """Audits before anything is sent, so that a crash leaves no use unrecorded."""
    with clients.database.session() as db:
        target = allowed_target(db, target_id)
        if thread := details.get("thread"):
            _require_own(db, actor, target, thread)
        audit.record(db, actor, action, target.name, target.subject_id, **details)
        db.commit()
        return target, clients.agent(target)


def record_start(clients: AgentClients, actor: Actor, target: Target, thread: str) -> None:
    with clients.database.session() as db:
        audit.record(
            db, actor, AuditAction.LIVE_CHAT, target.name, target.subject_id, thread=thread
        )
        db.commit()


def _require_own(db: Session, actor: Actor, target: Target, thread: str) -> None:
    """A word in someone else's thread could answer a question that the agent put to them."""
    own = audit.Filter(AuditAction.LIVE_CHAT, actor.id, target.subject_id)
    events = audit.search(db, own, size=_REMEMBERED_MESSAGES).rows
    if not any(event.details.get("thread") == thread for event in events):
        raise NotAllowedError("You did not start this thread here. Start a new conversation.")
