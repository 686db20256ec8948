"""The off switch: takes one hook off chosen targets, or puts it back."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from pydantic import BaseModel

from hookwright.rollouts import switches
from hookwright.web.access import Db, Deployer
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.rendering import render

router = APIRouter(prefix="/fleet/switch")


class SwitchForm(BaseModel):
    hook: str
    target: list[int] = []
    reason: str = ""
    on: bool = False


@router.get("")
def switch_page(
    request: Request, _: Deployer, db: Db, hook: str = "", on: bool = False
) -> Response:
    hooks = switches.switched_off(db) if on else switches.running(db)
    return render(request, "deploy/switch.html", hooks=hooks, hook=hook, on=on)


@router.post("")
def switch_hook(
    request: Request, user: Deployer, clients: AppAgentClients, given: Annotated[SwitchForm, Form()]
) -> Response:
    results = switches.switch(clients, user, given.hook, given.target, given.reason, on=given.on)
    return render(request, "deploy/switched.html", results=results, hook=given.hook, on=given.on)
