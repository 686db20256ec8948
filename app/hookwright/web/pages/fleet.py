"""Fleet: every deployed hook set on every target, and one of them in detail."""

from typing import Annotated

from fastapi import APIRouter, Form, Query, Request, Response

from hookwright.rollouts import adopting, checking, fleet
from hookwright.web.access import Author, Db, Deployer, Viewer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.parameters import Number, OptionalNumber
from hookwright.web.rendering import redirect, render
from hookwright.workspace import targets

router = APIRouter(prefix="/fleet")

_COLUMNS = 40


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
    """Shows the last check. The page then asks for a new one, and is grey until it has it."""
    checking.follow_edits(db)
    everything, rows = targets.listed(db), fleet.rows(db, page, q)
    matching = [each for each in everything if environment in ("", each.environment)]
    cells = fleet.placements(db, [each.id for each in rows.rows])
    return render(
        request,
        "deploy/fleet.html",
        rows=rows,
        everything=everything,
        matching=matching,
        targets=matching[(columns - 1) * _COLUMNS : columns * _COLUMNS],
        more_targets=len(matching) > columns * _COLUMNS,
        cells={(each.set_id, each.target_id): each for each in cells},
        counts=fleet.counts(db),
        q=q,
        environment=environment,
        page=page,
        columns=columns,
    )


@router.post("/check", status_code=204)
def check_fleet(_: Viewer, clients: AppAgentClients, target: OptionalNumber = None) -> Response:
    with clients.database.session() as db:
        chosen = [targets.get(db, target)] if target else targets.listed(db)
    checking.check(clients, chosen)
    return Response(status_code=204, headers={"HX-Trigger": "checked"})


@router.post("/targets/{target_id}/adopt")
def adopt_unmanaged(
    request: Request, user: Author, clients: AppAgentClients, target_id: int
) -> Response:
    hook_set = adopting.pull(clients, user, target_id, only_unmanaged=True)
    return redirect(request, f"/sets/{hook_set.id}")


@router.post("/targets/{target_id}/accept")
def accept_unmanaged(
    request: Request,
    user: Deployer,
    db: Db,
    target_id: int,
    hook: Annotated[str, Form()],
    accepted: Annotated[bool, Form()],
) -> Response:
    checking.accept_hook(db, user, target_id, hook, accepted)
    return redirect(request, router.prefix)


@router.get("/{set_id}/{target_id}")
def cell_page(request: Request, _: Viewer, db: Db, set_id: str, target_id: int) -> Response:
    checking.follow_edits(db)
    placed, target = fleet.placement(db, set_id, target_id), targets.get(db, target_id)
    status = checking.DriftCheck(db).status(placed, target, checking.snapshot_of(target))
    return render(request, "deploy/cell.html", placed=placed, target=target, status=status)


@router.post("/{set_id}/{target_id}/adopt")
def adopt_edit(
    request: Request,
    user: Author,
    clients: AppAgentClients,
    set_id: str,
    target_id: int,
    base: Annotated[int, Form()],
    over_unpushed: Annotated[bool, Form()] = False,
) -> Response:
    adopting.adopt(clients, user, set_id, target_id, base, over_unpushed)
    return redirect(request, f"/sets/{set_id}/history")
