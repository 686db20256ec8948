"""Plans the way back to what a delivery found, leaving alone whatever it did not change."""

from copy import deepcopy
from typing import assert_never

from hookwright.agent_api.agent import Agent
from hookwright.agent_api.client import Client
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy import policy_changes
from hookwright.deploy.differences import differences, event_named, unmet, with_handoffs
from hookwright.deploy.policy_tag import policy_tags, with_policy_tags
from hookwright.deploy.records import Change, Delivery, PushOptions, SetIdentity, TargetPlan
from hookwright.deploy.snapshot import POLICY_KEY
from hookwright.deploy.switch import keeping_removed_hooks_off, switched_on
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
            undo = _undo(change, left, agent.get(change.kind, change.name))
            undo.overwrite = undo.overwrite or _now_shared(undo, left, pushed.identity)
            plan.changes.append(undo)
        if any(change.key == POLICY_KEY for change in sent):
            _restore_policy_tag(agent, pushed, plan)
        plan.signed_in_as = agent.signed_in_as()
    except AgentError as error:
        plan.changes, plan.error = [], str(error)
    return plan


def _undo(change: Change, left: Body | None, live: Body | None) -> Change:
    match change.kind:
        case "ToolPolicy":
            return _undo_policy(change, live)
        case "ExtendedAgent" | "GlobalHook":
            return _undo_keeping_switches(change, left, live)
        case _:
            assert_never(change.kind)


def _undo_keeping_switches(change: Change, left: Body | None, live: Body | None) -> Change:
    """A hook that the push removed while it was switched off comes back off."""
    if live is None:
        return _undo_document(change, left, None)
    all_on = {"before": _on(change.before), "after": _on(change.after)}
    undo = _undo_document(change.model_copy(update=all_on), _on(left), _on(live))
    if change.before and undo.after:
        undo.after = keeping_removed_hooks_off(change.before, live, undo.after)
    return with_switches_kept(undo, live)


def _now_shared(undo: Change, left: Body | None, identity: SetIdentity) -> str:
    """Another set that finds its hook in place writes nothing but a tag."""
    later_tags = digest_tags(undo.before) - digest_tags(left)
    if any(tag.part in undo.changed_parts and identity.is_foreign(tag) for tag in later_tags):
        return f"Another hook set has since deployed the same {undo.title}, and would lose it."
    return ""


def _restore_policy_tag(agent: Agent, pushed: TargetPlan, plan: TargetPlan) -> None:
    """Otherwise a fresh checkout would take the policy that was put back for a hotfix."""
    undos = {undo.key: undo for undo in plan.changes}
    for change in pushed.changes:
        earlier = policy_tags(change.before, pushed.identity)
        if earlier == policy_tags(change.after, pushed.identity):
            continue
        undo = undos.get(change.key)
        if undo is None:
            live = agent.get(change.kind, change.name)
            undo = _change_of(change, live, live and with_handoffs(live))
            plan.changes.append(undo)
        undo.after = undo.after and with_policy_tags(undo.after, earlier, pushed.identity)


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

    undo = _change_of(change, live, restored and with_handoffs(restored))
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
