from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from hookwright.identity.roles import Role
from hookwright.rollouts import adopting, fleet
from hookwright.web.access import Author, Db, Viewer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.parameters import Number
from hookwright.web.rendering import redirect, render
from hookwright.workspace import targets
from hookwright.workspace.tables import now
from hookwright.workspace.targets import Target

router = APIRouter(prefix="/fleet")

_COLUMNS = 40
_FRESH = timedelta(seconds=30)


@router.get("")
def fleet_page(
    request: Request,
    _: Viewer,
    db: Db,
    q: str = "",
    environment: str = "",
    page: Annotated[int, Query(ge=1, le=100_000)] = 1,
    columns: Number = 1,
) -> Response:
    fleet.follow_edits(db)
    everything, rows = targets.listed(db), fleet.rows(db, page, q)
    matching = [each for each in everything if environment in ("", each.environment)]
    cells = fleet.placements(db, [each.id for each in rows.rows])
    return render(
        request,
        "deploy/fleet.html",
        rows=rows,
        everything=everything,
        targets=matching[(columns - 1) * _COLUMNS : columns * _COLUMNS],
        more_targets=len(matching) > columns * _COLUMNS,
        cells={(each.set_id, each.target_id): each for each in cells},
        counts=fleet.counts(db),
        is_stale=any(map(_is_stale, everything)),
        q=q,
        environment=environment,
        page=page,
        columns=columns,
    )


@router.post("/check", status_code=204)
def check_fleet(user: Viewer, reach: AppAgentClients, only_stale: bool = False) -> Response:
    with reach.database.session() as db:
        everything = targets.listed(db)
    at_will = user.can(Role.AUTHOR) and not only_stale
    fleet.check(reach, [each for each in everything if at_will or _is_stale(each)])
    return Response(status_code=204, headers={"HX-Trigger": "checked"})


@router.post("/targets/{target_id}/adopt")
def adopt_unmanaged(
    request: Request, user: Author, reach: AppAgentClients, target_id: int
) -> Response:
    hook_set = adopting.pull(reach, user, target_id, only_unmanaged=True)
    return redirect(request, f"/sets/{hook_set.id}")


@router.get("/{set_id}/{target_id}")
def cell_page(request: Request, _: Viewer, db: Db, set_id: str, target_id: int) -> Response:
    placed, target = fleet.placement(db, set_id, target_id), targets.get(db, target_id)
    standing = fleet.DriftCheck(db).standing(placed, fleet.snapshot_of(target))[1]
    return render(request, "deploy/cell.html", placed=placed, target=target, standing=standing)


@router.post("/{set_id}/{target_id}/adopt")
def adopt_edit(
    request: Request,
    user: Author,
    db: Db,
    set_id: str,
    target_id: int,
    base: Annotated[int, Form()],
) -> Response:
    adopting.adopt(db, user, set_id, target_id, base)
    return redirect(request, f"/sets/{set_id}/history")


def _is_stale(target: Target) -> bool:
    return target.checked_at is None or now() - target.checked_at > _FRESH
