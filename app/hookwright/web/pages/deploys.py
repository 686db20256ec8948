from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Form, Request, Response
from pydantic import Field
from sqlalchemy.orm import Session

from hookwright.rollouts import deploys, gate, planning, reviews, shipping
from hookwright.web.access import Db, Deployer, Viewer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.rendering import redirect, render

router = APIRouter(prefix="/deploys")

Moment = Annotated[
    datetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


@router.get("")
def deploys_page(
    request: Request, _: Viewer, db: Db, before: Moment | None = None, hook_set: str = ""
) -> Response:
    page = deploys.history(db, before, hook_set)
    states = {each.id: deploys.state_of(db, each) for each in page.rows}
    return render(request, "deploy/deploys.html", page=page, states=states)


@router.get("/{deploy_id}")
def deploy_page(request: Request, _: Viewer, db: Db, deploy_id: str) -> Response:
    return render(request, "deploy/deploy.html", **_view(db, deploy_id))


@router.get("/{deploy_id}/progress")
def progress(request: Request, _: Viewer, db: Db, deploy_id: str) -> Response:
    return render(request, "deploy/progress.html", **_view(db, deploy_id))


@router.post("/{deploy_id}/start")
def start(request: Request, user: Deployer, reach: AppAgentClients, deploy_id: str) -> Response:
    shipping.start(reach, user, deploy_id)
    return redirect(request, f"/deploys/{deploy_id}")


@router.post("/{deploy_id}/rollback")
def roll_back(
    request: Request,
    user: Deployer,
    reach: AppAgentClients,
    deploy_id: str,
    reason: Annotated[str, Form()] = "",
) -> Response:
    return redirect(request, f"/deploys/{shipping.roll_back(reach, user, deploy_id, reason).id}")


@router.post("/{deploy_id}/targets/{target_id}/acknowledge")
def acknowledge(
    request: Request, user: Deployer, reach: AppAgentClients, deploy_id: str, target_id: int
) -> Response:
    shipping.acknowledge(reach, user, deploy_id, target_id)
    return redirect(request, f"/deploys/{deploy_id}")


def _view(db: Session, deploy_id: str) -> dict[str, Any]:
    deploy = deploys.get(db, deploy_id)
    return {
        "deploy": deploy,
        "state": deploys.state_of(db, deploy),
        "obstacles": gate.obstacles(db, deploy),
        "undoable": [
            s for s in planning.undoable(deploy) if not gate.against_rollback(s, deploy.id)
        ],
        "review": reviews.of_deploy(db, deploy.id),
    }
