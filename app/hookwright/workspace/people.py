"""The table of people and services."""

from dataclasses import dataclass, field
from datetime import datetime

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from hookwright.workspace.tables import Base, now


@dataclass(frozen=True)
class Actor:
    """The person on whose behalf something is done."""

    id: int
    name: str
    # A pipeline. Its token is in some person's hands, so it never counts as a second person.
    is_service: bool = field(default=False, kw_only=True)


class Person(Base):
    __tablename__ = "people"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    issuer: Mapped[str]
    subject: Mapped[str]
    name: Mapped[str] = mapped_column(index=True)
    email: Mapped[str]
    # Other names for this person that the provider vouches for: an object ID, a verified address.
    aliases: Mapped[list[str]]
    claimed_role: Mapped[str]
    assigned_role: Mapped[str | None]
    signed_in_at: Mapped[datetime] = mapped_column(default=now)
    keywords: Mapped[str] = mapped_column(default="", deferred=True)
