from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, Field

from hookwright.deploy.records import PushOptions, Status
from hookwright.deploy.report import plan_json
from hookwright.rollouts import deploys, fleet, gate, planning, shipping
from hookwright.rollouts.agent_clients import AgentClients
from hookwright.web.access import Author, Db, Deployer, Viewer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.workspace import hook_sets, targets

router = APIRouter(tags=["Deploys"])


class TargetResponse(BaseModel, from_attributes=True):
    id: int
    name: str
    address: str
    environment: str
    protected: bool
    checked_at: datetime | None
    problem: str = Field(description="What the last check ran into, if anything.")


class NewPlan(BaseModel, extra="forbid"):
    targets: list[int]
    revision: int | None = Field(None, ge=1, description="By default the latest.")
    prune: bool = Field(False, description="Allow an event to end with fewer hooks.")
    all_fields: bool = Field(False, description="Also an existing agent's other properties.")
    delete: list[str] = Field([], max_length=200, description="Agent-level hooks to delete.")


class Rollback(BaseModel, extra="forbid"):
    reason: str = Field("", description="Needed for a protected target.")


class TargetProgress(BaseModel):
    target: TargetResponse
    status: Status
    message: str
    acknowledged: bool
    plan: dict[str, Any] = Field(description="As `hookwright plan --format json` gives it.")


class DeployResponse(BaseModel):
    id: str
    kind: str = Field(description="deploy or rollback.")
    hook_set: str
    revision: int
    state: str = Field(
        description="planned, running, interrupted, stopped, stored, rolled_back or "
        "rollback_incomplete."
    )
    obstacles: list[str] = Field(description="Why it cannot start or resume now.")
    targets: list[TargetProgress]


class PlacementResponse(BaseModel):
    target: TargetResponse
    state: str = Field(description="in_sync, behind, drifted, missing or unknown.")
    revision: int


@router.get("/targets")
def list_targets(_: Viewer, db: Db) -> list[TargetResponse]:
    return [TargetResponse.model_validate(each) for each in targets.listed(db)]


@router.post("/sets/{set_id}/plans", status_code=201)
def make_plan(user: Author, reach: AppAgentClients, set_id: str, new: NewPlan) -> DeployResponse:
    """Reads the targets and writes nothing. Start the plan, or propose it, by its `id`."""
    options = PushOptions(prune=new.prune, all_fields=new.all_fields, delete=tuple(new.delete))
    return _shown(reach, planning.plan(reach, user, set_id, new.targets, options, new.revision).id)


@router.post("/sets/{set_id}/drift")
def check_drift(_: Author, reach: AppAgentClients, set_id: str) -> list[PlacementResponse]:
    """Reads every target that this hook set is deployed to."""
    with reach.database.session() as db:
        chosen = targets.chosen(db, [each.target_id for each in fleet.placements(db, [set_id])])
    fleet.check(reach, chosen)
    with reach.database.session() as db:
        return [
            PlacementResponse(
                target=TargetResponse.model_validate(targets.get(db, each.target_id)),
                state=each.state,
                revision=each.deploy.revision,
            )
            for each in fleet.placements(db, [hook_sets.get(db, set_id).id])
        ]


@router.get("/deploys/{deploy_id}")
def get_deploy(_: Viewer, reach: AppAgentClients, deploy_id: str) -> DeployResponse:
    return _shown(reach, deploy_id)


@router.post("/deploys/{deploy_id}/start", status_code=202)
def start_or_resume_deploy(
    user: Deployer, reach: AppAgentClients, deploy_id: str
) -> DeployResponse:
    """Applies exactly this plan. Poll the deploy until its `state` is no longer `running`."""
    shipping.start(reach, user, deploy_id)
    return _shown(reach, deploy_id)


@router.post("/deploys/{deploy_id}/rollback", status_code=202)
def roll_back_deploy(
    user: Deployer, reach: AppAgentClients, deploy_id: str, given: Rollback
) -> DeployResponse:
    """The answer is the rollback. It stays `planned`, for you to start, if it would lose an edit
    that someone made on a target after the deploy."""
    return _shown(reach, shipping.roll_back(reach, user, deploy_id, given.reason).id)


@router.post("/deploys/{deploy_id}/targets/{target_id}/acknowledge")
def acknowledge_differences(
    user: Deployer, reach: AppAgentClients, deploy_id: str, target_id: int
) -> DeployResponse:
    shipping.acknowledge(reach, user, deploy_id, target_id)
    return _shown(reach, deploy_id)


def _shown(reach: AgentClients, deploy_id: str) -> DeployResponse:
    with reach.database.session() as db:
        deploy = deploys.get(db, deploy_id)
        return DeployResponse(
            id=deploy.id,
            kind=deploy.kind,
            hook_set=deploy.set_id,
            revision=deploy.revision,
            state=deploys.state_of(db, deploy),
            obstacles=gate.obstacles(db, deploy),
            targets=[
                TargetProgress(
                    target=TargetResponse.model_validate(stop.target),
                    status=stop.delivery.status,
                    message=stop.delivery.message,
                    acknowledged=stop.delivery.acknowledged,
                    plan=plan_json(stop.delivery.plan) | {"url": stop.target.address},
                )
                for wave in deploy.waves
                for stop in wave
            ],
        )
