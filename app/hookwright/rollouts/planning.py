"""Makes plans and stores them, so that what is confirmed is exactly what was shown."""

from collections.abc import Sequence

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from hookwright.agent_api.client import at_once
from hookwright.deploy import drift, records
from hookwright.deploy.plan import Planner
from hookwright.deploy.records import Delivery, PushOptions, TargetPlan
from hookwright.deploy.rollback import plan_rollback
from hookwright.errors import HookwrightError
from hookwright.rollouts import deploys, fleet, gate
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.rollouts.deploys import Deploy, TargetDeploy
from hookwright.rollouts.reviews import MAX_TEXT, Review
from hookwright.spec.hook_set import read_hook_set
from hookwright.workspace import hook_sets, revisions, targets
from hookwright.workspace.people import Actor
from hookwright.workspace.tables import now
from hookwright.workspace.targets import Target


def plan(
    reach: AgentClients,
    actor: Actor,
    set_id: str,
    target_ids: Sequence[int],
    options: PushOptions,
    revision: int | None = None,
) -> Deploy:
    with reach.database.session() as db:
        number = revision or hook_sets.get(db, set_id).revision
        files = revisions.get(db, hook_sets.get(db, set_id).id, number).files
        chosen = targets.chosen(db, target_ids)
        rivals = fleet.claims_of_others(db, set_id, [each.id for each in chosen])
    hook_set = read_hook_set(files).require_readable()
    if not chosen:
        raise HookwrightError("Choose at least one target.")
    if not hook_set.documents and not options.delete:
        raise HookwrightError("This hook set has no document to push. Add one in the workbench.")
    planner = Planner(hook_set, options)
    plans = planner.plan(reach.client, [addressed(reach, each) for each in chosen])
    ours = drift.claims(planner.wanted) | {("GlobalHook", name, "") for name in options.delete}
    for target, each in zip(chosen, plans, strict=True):
        each.notes += [
            f"The hook set “{rival}” also manages {' '.join(claim[1:]).strip()} here."
            for rival, claim in rivals.get(target.id, ())
            if claim in ours
        ]
    deploy = Deploy(kind="deploy", set_id=set_id, revision=number, all_fields=options.all_fields)
    return _store(reach, actor, deploy, chosen, plans)


def plan_way_back(reach: AgentClients, actor: Actor, deploy_id: str, reason: str) -> Deploy:
    """For every target that the deploy changed and that may go back. All go in one wave."""
    if len(reason) > MAX_TEXT:
        raise HookwrightError(f"A reason has at most {MAX_TEXT:,} characters. Shorten it.")
    with reach.database.session() as db:
        deploy = deploys.get(db, deploy_id)
    changed = undoable(deploy)
    stops = [stop for stop in changed if not gate.against_rollback(stop, deploy.id)]
    if not stops:
        reasons = " ".join(gate.against_rollback(stop, deploy.id) for stop in changed)
        raise gate.GateError(reasons or "This has changed nothing that could be rolled back.")

    def way_back(stop: TargetDeploy) -> TargetPlan:
        stop.delivery.plan.target = records.PushTarget(url=reach.url(stop.target.address))
        return plan_rollback(reach.client, stop.delivery, force=True)

    rollback = Deploy(
        kind="rollback",
        set_id=deploy.set_id,
        revision=deploy.revision,
        undoes_id=deploy.id,
        reason=reason.strip(),
    )
    return _store(reach, actor, rollback, [s.target for s in stops], at_once(way_back, stops))


def undoable(deploy: Deploy) -> list[TargetDeploy]:
    stops = deploy.stops if deploy.kind == "deploy" else []
    return [stop for stop in stops if stop.wrote and not (stop.undone or stop.target.removed)]


def addressed(reach: AgentClients, target: Target) -> records.PushTarget:
    return records.PushTarget(url=reach.url(target.address), environment=target.environment)


def _store(
    reach: AgentClients, actor: Actor, deploy: Deploy, chosen: list[Target], plans: list[TargetPlan]
) -> Deploy:
    deploy.actor_id = actor.id
    deploy.stops = [
        TargetDeploy(target_id=target.id, record=Delivery(plan=each).model_dump(mode="json"))
        for target, each in zip(chosen, plans, strict=True)
    ]
    with reach.database.session() as db:
        _forget_unused_plans(db)
        db.add(deploy)
        db.commit()
        return deploys.get(db, deploy.id)


def _forget_unused_plans(db: Session) -> None:
    old = (Deploy.state == "planned", Deploy.planned_at < now() - deploys.PLAN_LIFE)
    unused = delete(Deploy).where(*old, Deploy.id.not_in(select(Review.deploy_id)))
    db.execute(unused, execution_options={"synchronize_session": False})
