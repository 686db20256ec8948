"""The page on which a push is planned and confirmed."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from sqlalchemy.orm import Session

from hookwright.errors import HookwrightError
from hookwright.rollouts import deploys, fleet, planning, projects, reviews, shipping
from hookwright.rollouts.choices import PlanChoices
from hookwright.rollouts.gate import GateError
from hookwright.rollouts.summary import plan_summary
from hookwright.spec.kinds import AGENT_LEVEL_HOOK
from hookwright.web.access import Author, Db, Deployer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.rendering import redirect, render
from hookwright.workspace import hook_sets, revisions, targets

router = APIRouter(prefix="/sets/{set_id}/deploy")


class PlanAddress(PlanChoices):
    chosen: bool = False  # the person has ticked or unticked something, so no target means none


class Confirmation(PlanChoices):
    deploy: str
    text: str = ""


@router.get("")
def plan_page(
    request: Request, _: Author, db: Db, set_id: str, given: Annotated[PlanAddress, Query()]
) -> Response:
    hook_set = hook_sets.get(db, set_id)
    revision = revisions.get(db, set_id, given.revision or hook_set.revision)
    everything = targets.listed(db)
    placed = {each.target_id: each for each in fleet.placements(db, [set_id])}
    in_project, project_notes = projects.match_targets(revision.hook_set(), everything)
    if not given.target and not given.chosen:
        usual = {*placed, *(target.id for target in in_project)}
        first_emulator = [target.id for target in everything if target.is_built_in][:1]
        given.target = list(usual) or first_emulator
    unmanaged = (claim for target in everything for claim in target.unmanaged)
    deletable = {name for kind, name, _ in unmanaged if kind == AGENT_LEVEL_HOOK.name}
    return render(
        request,
        "deploy/plan_page.html",
        hook_set=hook_set,
        revision=revision.number,
        targets=everything,
        placed=placed,
        choices=given,
        project_notes=project_notes,
        deletable=sorted(deletable.union(given.delete)),
    )


@router.post("")
def make_plan(
    request: Request,
    user: Author,
    clients: AppAgentClients,
    set_id: str,
    given: Annotated[PlanChoices, Form()],
) -> Response:
    try:
        deploy = planning.plan(clients, user, set_id, given.target, given.options, given.revision)
    except HookwrightError as error:  # It replaces the last plan, which must not stay confirmable.
        return render(request, "deploy/plan.html", deploy=None, problem=str(error))
    return render(request, "deploy/plan.html", deploy=deploy, summary=plan_summary(deploy))


@router.post("/confirm")
def confirm_plan(
    request: Request,
    user: Deployer,
    clients: AppAgentClients,
    given: Annotated[Confirmation, Form()],
) -> Response:
    with clients.database.session() as db:
        _require_current(db, given)
    shipping.start(clients, user, given.deploy)
    return redirect(request, f"/deploys/{given.deploy}")


@router.post("/propose")
def propose_for_review(
    request: Request, user: Author, db: Db, given: Annotated[Confirmation, Form()]
) -> Response:
    _require_current(db, given)
    review = reviews.propose(db, user, given.deploy, given.text)
    return redirect(request, f"/reviews/{review.id}")


def _require_current(db: Session, given: Confirmation) -> None:
    if not given.describe(deploys.get(db, given.deploy)):
        raise GateError("This plan was made for other ticks than those on screen. Reload the page.")
