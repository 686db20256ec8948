"""Plans the way back to what a delivery found, leaving alone whatever it did not change."""

from copy import deepcopy

from hookwright.agent_api.client import Client
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy import policy_changes
from hookwright.deploy.differences import differences, event_named, unmet
from hookwright.deploy.records import Change, Delivery, PushOptions, TargetPlan
from hookwright.deploy.switch import switched_on
from hookwright.deploy.tags import digest_tags, with_digest_tags
from hookwright.deploy.wanted import REPLACEMENT
from hookwright.deploy.wanted_set import with_switches_kept


def plan_rollback(client: Client, delivery: Delivery, force: bool = False) -> TargetPlan:
    """`force` agrees to lose edits that others have since made to the same fields."""
    pushed = delivery.plan
    plan = TargetPlan(
        target=pushed.target, options=PushOptions(force=force), identity=pushed.identity
    )
    agent = client.agent(plan.target.url)
    sent = [change for change in pushed.writes if change.key not in delivery.untouched]
    try:
        for change in reversed(sent):
            left = delivery.stored.get(change.key, change.after)
            plan.changes.append(_undo(change, left, agent.get(change.kind, change.name)))
        plan.signed_in_as = agent.signed_in_as()
    except AgentError as error:
        plan.changes, plan.error = [], str(error)
    return plan


def _undo(change: Change, left: Body | None, live: Body | None) -> Change:
    if change.kind == "ToolPolicy":
        return _undo_policy(change, live)
    if live is None:  # A hook that was deleted while it was switched off comes back off.
        return _undo_document(change, left, None)
    all_on = {"before": _on(change.before), "after": _on(change.after)}
    undo = _undo_document(change.model_copy(update=all_on), _on(left), _on(live))
    return with_switches_kept(undo, live)


def _on(body: Body | None) -> Body | None:
    return body and switched_on(body)


def _undo_document(change: Change, left: Body | None, live: Body | None) -> Change:
    restored = change.before
    touched_now = live  # `left`, but with the present values of the fields that the push changed
    if change.before and left and live:
        touched = [*unmet(change.before, left, change.after), *change.differences()]
        restored, touched_now = deepcopy(live), deepcopy(left)
        for path in {each.path[:2] for each in touched}:
            _copy(str(path[0]), str(path[-1]), change.before, restored)
            _copy(str(path[0]), str(path[-1]), live, touched_now)
        restored = _with_earlier_tags(restored, change, live)
    if restored and change.kind == "ExtendedAgent":
        handoffs = {"handoffs": restored["properties"].get("handoffs") or []}
        restored = restored | {"properties": restored["properties"] | handoffs}

    undo = _change_of(change, live, restored)
    was_edited = differences(left, touched_now) and not change.may_have_left(touched_now)
    if was_edited and undo.action != "none":
        undo.overwrite = (
            f"The {change.title} was edited after the push, and that edit would be lost."
        )
    if undo.action == "replace":
        undo.notes.append(REPLACEMENT)
    return undo


def _undo_policy(change: Change, live: Body | None) -> Change:
    """Pattern by pattern, so that whatever others have added or removed since stays so."""
    if not (change.before and change.after and live):
        return _change_of(change, live, live)
    lists = {}
    for name, patterns in live["properties"].items():
        before, after = change.before["properties"][name], change.after["properties"][name]
        added = set(after) - set(before)
        wanted = set(patterns) - added | set(before) - set(after)
        lists[name] = [each for each in dict.fromkeys([*before, *patterns]) if each in wanted]
    undo = _change_of(change, live, change.after | {"properties": lists})
    undo.weakenings = policy_changes.weakenings(undo.before, undo.after)
    return undo


def _change_of(pushed: Change, before: Body | None, after: Body | None) -> Change:
    return Change(
        kind=pushed.kind,
        name=pushed.name,
        before=before,
        after=after,
        accept_dropped=pushed.accept_dropped,
    )


def _with_earlier_tags(restored: Body, change: Change, live: Body) -> Body:
    """Someone else's hook that is put back must not go on looking like ours."""
    parts = {*change.parts, *change.changed_parts}
    earlier = {tag for tag in digest_tags(change.before) if tag.part in parts}
    others = {tag for tag in digest_tags(live) if tag.part not in parts}
    return with_digest_tags(restored, earlier | others)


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
