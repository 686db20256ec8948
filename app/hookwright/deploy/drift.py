"""What is really running, and how it stands to what was wanted."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

from hookwright.agent_api.client import Client, at_once
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy.differences import differences, events_of
from hookwright.deploy.records import Change, Delivery, PushOptions, now
from hookwright.deploy.wanted import WantedDocument
from hookwright.spec.curl import ROUTES
from hookwright.spec.kinds import Kind

State = Literal["in_sync", "behind", "drifted", "missing", "unknown"]
Claim = tuple[Kind, str, str]  # with a custom agent's event, or "" for an agent-level hook

_WORST_FIRST: tuple[State, ...] = ("missing", "drifted", "behind")


class Snapshot(BaseModel):
    documents: dict[str, Body] = {}  # by `Kind/name`
    error: str = ""
    checked_at: datetime = Field(default_factory=now)


@dataclass(frozen=True)
class DriftStatus:
    state: State
    changes: list[Change] = field(default_factory=list)  # what would bring it into sync


def survey(client: Client, urls: Sequence[str]) -> list[Snapshot]:
    def read(request: tuple[str, Kind]) -> list[Body] | AgentError:
        try:
            return client.agent(request[0]).documents(request[1])
        except AgentError as error:
            return error

    snapshots = [Snapshot() for _ in urls]  # Dated before the reads, never after.
    lists = iter(at_once(read, [(url, kind) for url in urls for kind in ROUTES]))
    for snapshot in snapshots:
        for kind, listed in zip(ROUTES, lists, strict=False):
            if isinstance(listed, AgentError):
                snapshot.error = str(listed)
            else:
                snapshot.documents |= {f"{kind}/{body['name']}": body for body in listed}
    return snapshots


def standing(
    wanted: Iterable[WantedDocument],
    snapshot: Snapshot,
    options: PushOptions,
    last: Delivery | None = None,
) -> DriftStatus:
    """`last` tells a hook set that has moved on from a target that someone else has changed."""
    if snapshot.error:
        return DriftStatus("unknown")
    delivered = {c.key: c for c in last.plan.changes} if last and last.is_good else {}
    off: list[tuple[State, Change]] = []
    for each in wanted:
        change = each.change(snapshot.documents.get(each.key), options)
        if change.action == "none":
            continue
        state: State = "drifted" if change.before else "missing"
        if last and delivered and _is_as_left(each, change, last, options):
            sent = delivered.get(change.key)
            if sent and sent.after and each.change(sent.after, options).action == "none":
                continue  # The difference is one that somebody acknowledged.
            state = "behind"
        off.append((state, change))
    worst = min((state for state, _ in off), key=_WORST_FIRST.index, default=None)
    return DriftStatus(worst or "in_sync", [change for _, change in off])


def last_of(wanted: Iterable[WantedDocument], history: Sequence[Delivery]) -> Delivery | None:
    """One journal may also hold the pushes of other hook sets to the same target."""
    keys = {each.key for each in wanted}
    return next((d for d in reversed(history) if any(c.key in keys for c in d.plan.changes)), None)


def _is_as_left(
    wanted: WantedDocument, change: Change, last: Delivery, options: PushOptions
) -> bool:
    left = last.stored.get(change.key)
    if left is None or change.before is None:
        return left is change.before
    # Equal ways to the wanted state mean that nothing which the document governs has moved.
    return change.differences() == differences(left, wanted.change(left, options).after)


def claims(wanted: Iterable[WantedDocument]) -> set[Claim]:
    return {
        (each.kind, each.name, event)
        for each in wanted
        for event in (each.properties.get("hooks", ()) if each.kind == "ExtendedAgent" else [""])
    }


def unmanaged(snapshot: Snapshot, claimed: Collection[Claim]) -> list[Claim]:
    live: list[Claim] = []
    for key, body in sorted(snapshot.documents.items()):
        if key.startswith("ExtendedAgent/"):
            live += [("ExtendedAgent", body["name"], event) for event in events_of(body)]
        else:
            live.append(("GlobalHook", body["name"], ""))
    return [claim for claim in live if claim not in claimed]
