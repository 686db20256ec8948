"""Plans and differences as text and as JSON."""

from collections.abc import Iterable, Iterator
from typing import Any

from hookwright.deploy.differences import Difference
from hookwright.deploy.records import Change, PushTarget, TargetPlan

_MARKS = {"none": "=", "create": "+", "update": "~", "replace": "!", "delete": "-"}


def label(target: PushTarget) -> str:
    return f"{target.url} ({target.environment})" if target.environment else target.url


def plan_lines(plan: TargetPlan) -> Iterator[str]:
    yield label(plan.target)
    if plan.error:
        yield f"  unknown: {plan.error}"
    for change in plan.changes:
        action = change.action
        yield f"  {_MARKS[action]} {'no change to' if action == 'none' else action} {change.title}"
        yield from difference_lines(change.differences())
        yield from (f"      note: {note}" for note in change.notes)
        if change.loss:
            yield f"      loss: {change.loss}"
    yield from (f"  note: {note}" for note in plan.notes)
    yield from (f"  refused: {objection}" for objection in plan.objections)


def difference_lines(found: Iterable[Difference]) -> Iterator[str]:
    for each in found:
        if inline := each.inline:
            yield f"      {each.field}: {inline[0]} → {inline[1]}"
            continue
        if each.path:
            yield f"      {each.field}:"
        yield from (f"        {line}" for line in each.lines())


def plan_json(plan: TargetPlan) -> dict[str, Any]:
    return plan.target.model_dump() | {
        "error": plan.error or None,
        "refusals": plan.objections,
        "needs_prune": bool(plan.unagreed_losses),
        "notes": plan.notes,
        "changes": [change_json(change) for change in plan.changes],
    }


def change_json(change: Change) -> dict[str, Any]:
    return {
        "kind": change.kind,
        "name": change.name,
        "action": change.action,
        "differences": [
            {"field": each.field, "live": each.old, "wanted": each.new}
            for each in change.differences()
        ],
        "notes": change.notes,
        "loss": change.loss or None,
    }
