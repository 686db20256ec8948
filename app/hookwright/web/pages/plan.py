from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response
from pydantic import BaseModel, Field

from hookwright.deploy.records import PushOptions
from hookwright.errors import HookwrightError
from hookwright.rollouts import fleet, planning
from hookwright.web.access import Author, Db
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.parameters import OptionalNumber
from hookwright.web.rendering import render
from hookwright.workspace import hook_sets, revisions, targets

router = APIRouter(prefix="/sets/{set_id}/deploy")


class Choices(BaseModel):
    target: list[int] = []
    revision: OptionalNumber = None
    prune: bool = False
    all_fields: bool = False
    delete: list[str] = Field([], max_length=200)


@router.get("")
def plan_page(
    request: Request, _: Author, db: Db, set_id: str, given: Annotated[Choices, Query()]
) -> Response:
    hook_set = hook_sets.get(db, set_id)
    fleet.follow_edits(db)
    everything = targets.listed(db)
    placed = {each.target_id: each for each in fleet.placements(db, [set_id])}
    first_emulator = [each.id for each in everything if each.is_built_in][:1]
    return render(
        request,
        "deploy/plan_page.html",
        hook_set=hook_set,
        revision=revisions.get(db, set_id, given.revision or hook_set.revision).number,
        targets=everything,
        placed=placed,
        chosen=given.target or [*placed] or first_emulator,
        all_fields=given.all_fields,
        strays=sorted(
            {n for t in everything for kind, n, _ in t.unmanaged if kind == "GlobalHook"}
        ),
    )


@router.post("")
def make_plan(
    request: Request,
    user: Author,
    reach: AppAgentClients,
    set_id: str,
    given: Annotated[Choices, Form()],
) -> Response:
    options = PushOptions(
        prune=given.prune, all_fields=given.all_fields, delete=tuple(given.delete)
    )
    try:
        deploy = planning.plan(reach, user, set_id, given.target, options, given.revision)
    except HookwrightError as error:  # It replaces the last plan, which must not stay confirmable.
        return render(request, "deploy/plan.html", deploy=None, problem=str(error))
    return render(request, "deploy/plan.html", deploy=deploy)
