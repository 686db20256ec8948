"""Roles, and the user behind a request."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from hookwright.workspace.people import Actor


class Role(StrEnum):
    """Each role can do all that those before it can. Compare by `rank`, never with `<`."""

    NONE = "none"
    VIEWER = "viewer"
    AUTHOR = "author"
    DEPLOYER = "deployer"
    ADMIN = "admin"

    def __bool__(self) -> bool:
        return self is not Role.NONE

    @property
    def rank(self) -> int:
        return list(Role).index(self)


@dataclass(frozen=True)
class User(Actor):
    """The person behind a request, with the role that this request has."""

    role: Role
    credential_id: str | None = None
    by_token: bool = False
    token_lapses_at: datetime | None = None  # unless its owner signs in before then

    def can(self, role: Role) -> bool:
        return self.role.rank >= Role(role).rank

    def __bool__(self) -> bool:
        return self is not NOBODY


NOBODY = User(id=0, name="", role=Role.NONE)
