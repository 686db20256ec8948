"""The order in which environments are deployed. An admin sets it, and it is never guessed."""

from collections.abc import Sequence

from sqlalchemy.orm import Session

from hookwright.deploy.waves import check_order
from hookwright.errors import HookwrightError
from hookwright.workspace import audit, preferences
from hookwright.workspace.audit import AuditAction
from hookwright.workspace.people import Actor

DEFAULT_ORDER = ("local", "dev", "test", "staging", "prod")

_PREFERENCE = "environment_order"


def order(db: Session) -> list[str]:
    stored = preferences.get(db, _PREFERENCE)
    return list(DEFAULT_ORDER if stored is None else stored)


def set_order(db: Session, actor: Actor, names: Sequence[str]) -> None:
    names = [normal_name(name) for name in names]
    if len(set(names)) < len(names):
        raise HookwrightError("An environment is listed twice. Give each one place.")
    check_order(names)
    audit.record(db, actor, AuditAction.ENVIRONMENTS_ORDERED, "Environments", order=names)
    preferences.put(db, _PREFERENCE, names)


def normal_name(name: str) -> str:
    return "-".join(name.lower().split())
