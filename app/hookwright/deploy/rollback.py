"""Plans the way back to what a delivery found, leaving alone whatever it did not change."""

from copy import deepcopy

from hookwright.agent_api.client import Client
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy.differences import differences, event_named, unmet
from hookwright.deploy.records import Change, Delivery, PushOptions, TargetPlan
from hookwright.deploy.wanted import REPLACEMENT


def plan_rollback(client: Client, delivery: Delivery, force: bool = False) -> TargetPlan:
    """`force` agrees to lose edits that others have since made to the same fields."""
    plan = TargetPlan(target=delivery.plan.target, options=PushOptions(prune=force))
    agent = client.agent(plan.target.url)
    try:
        plan.changes = [
            _undo(change, delivery.stored.get(change.key, change.after), live)
            for change in reversed(delivery.plan.writes)
            for live in [agent.get(change.kind, change.name)]
        ]
    except AgentError as error:
        plan.error = str(error)
    return plan


def _undo(change: Change, left: Body | None, live: Body | None) -> Change:
    restored, ours = change.before, live
    if change.before and left and live:
        touched = {each.path[:2] for each in unmet(change.before, left, change.after)}
        touched |= {each.path[:2] for each in change.differences()}
        restored, ours = deepcopy(live), deepcopy(left)
        for path in touched:
            _copy(str(path[0]), str(path[-1]), change.before, restored)
            _copy(str(path[0]), str(path[-1]), live, ours)
    if restored and change.kind == "ExtendedAgent":
        handoffs = {"handoffs": restored["properties"].get("handoffs") or []}
        restored = restored | {"properties": restored["properties"] | handoffs}
    undo = change.model_copy(update={"before": live, "after": restored, "notes": [], "loss": ""})
    if undo.action != "none" and differences(left, ours) and not change.may_have_left(ours):
        undo.loss = f"The {change.title} was edited after the push, and that edit would be lost."
    if undo.action == "replace":
        undo.notes.append(REPLACEMENT)
    return undo


def _copy(field: str, event: str, source: Body, into: Body) -> None:
    """One field, or under `hooks` one event."""
    if field not in ("tags", "owner"):
        source, into = source["properties"], into["properties"]
    if field == "hooks":
        others = {k: v for k, v in (into.get(field) or {}).items() if event_named(k) != event}
        same = {k: v for k, v in (source.get(field) or {}).items() if event_named(k) == event}
        into[field] = others | same
    elif field in source:
        into[field] = source[field]
    else:
        into.pop(field, None)
