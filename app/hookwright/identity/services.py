"""Tokens for pipelines. Each belongs to a service, so it outlasts whoever issued it."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from hookwright.identity import accounts, credentials
from hookwright.identity.roles import Role, User
from hookwright.workspace.credentials import Credential
from hookwright.workspace.people import Person
from hookwright.workspace.tables import now


def issue_token(db: Session, admin: User, name: str, role: Role, days: int) -> str:
    """Tokens of one name are one service in the audit log, so that a token can be replaced."""
    name = credentials.checked_label(admin, name, role, days)
    return credentials.issue_token(db, admin, accounts.service(db, name), name, role, days)


def active_tokens(db: Session) -> list[Credential]:
    query = select(Credential).join(Person).where(Person.issuer == accounts.SERVICE_ISSUER)
    query = query.where(Credential.expires_at > now()).order_by(Credential.created_at.desc())
    return list(db.scalars(query))
