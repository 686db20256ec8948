"""A plan and what became of it. These go into the journal whole."""

from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import BaseModel, Field

from hookwright.agent_api.connection import Body
from hookwright.deploy.differences import Difference, differences, unmet
from hookwright.spec.kinds import Kind

Status = Literal["waiting", "writing", "stored", "stored_with_differences", "failed", "unknown"]
Action = Literal["none", "create", "update", "replace", "delete"]

KIND_NAMES: dict[Kind, str] = {"ExtendedAgent": "custom agent", "GlobalHook": "agent-level hook"}


def now() -> datetime:
    return datetime.now(UTC)


class PushTarget(BaseModel, frozen=True):
    url: str
    environment: str = ""


class PushOptions(BaseModel, frozen=True):
    prune: bool = False  # agrees to each change's `loss`
    all_fields: bool = False
    delete: tuple[str, ...] = ()  # agent-level hooks
    accept_dropped: tuple[str, ...] = ()  # fields that the service is known not to keep


class Change(BaseModel):
    kind: Kind
    name: str
    before: Body | None  # as it was read
    after: Body | None  # as it will be sent
    accept_dropped: tuple[str, ...] = ()
    notes: list[str] = []
    loss: str = ""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}"

    @property
    def title(self) -> str:
        return f"{KIND_NAMES[self.kind]} {self.name}"

    @property
    def action(self) -> Action:
        if not self.unmet(self.before):
            return "none"
        if self.before is None or self.after is None:
            return "create" if self.before is None else "delete"
        return "replace" if self.keeps_old_type(self.before) else "update"

    def differences(self) -> list[Difference]:
        return differences(self.before, self.after) if self.unmet(self.before) else []

    def unmet(self, live: Body | None) -> list[Difference]:
        found = unmet(self.after, live, self.before)
        return [
            d for d in found if not (d.is_dropped_setting and d.path[-1] in self.accept_dropped)
        ]

    def keeps_old_type(self, live: Body | None) -> bool:
        return any(each.path == ("hook", "type") for each in self.unmet(live))

    def may_have_left(self, live: Body | None) -> bool:
        """Whether this change, cut short or half stored, explains what is there."""
        if live is None and self.action == "replace":
            return True
        return all(d.is_dropped_setting or d.path == ("hook", "type") for d in self.unmet(live))


class TargetPlan(BaseModel):
    target: PushTarget
    changes: list[Change] = []
    options: PushOptions = PushOptions()
    objections: list[str] = []  # no option lifts these
    notes: list[str] = []
    error: str = ""  # why the target could not be read

    @property
    def writes(self) -> list[Change]:
        return [change for change in self.changes if change.action != "none"]

    @property
    def unagreed_losses(self) -> list[str]:
        return [c.loss for c in self.changes if c.loss and not self.options.prune]


class Delivery(BaseModel):
    """One plan's way to one target."""

    id: str = Field(default_factory=lambda: uuid4().hex)
    plan: TargetPlan
    digest: str = ""  # of the documents and options that were planned
    is_rollback: bool = False
    status: Status = "waiting"
    message: str = ""
    wrote: bool = False  # false only where the target is certainly untouched
    stored: dict[str, Body | None] = {}  # what was read back, by the change's key
    acknowledged: bool = False
    at: datetime = Field(default_factory=now)

    @property
    def is_good(self) -> bool:
        return self.status == "stored" or self.acknowledged

    def unmet(self) -> dict[str, list[Difference]]:
        """From what was sent to what was read back, by the change's title."""
        read = (change for change in self.plan.changes if change.key in self.stored)
        return {c.title: found for c in read if (found := c.unmet(self.stored[c.key]))}
