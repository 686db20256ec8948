"""Enough of Resource Graph and Resource Manager to discover the emulated agents."""

from fastapi import APIRouter, Request

from hookwright.agent_api.connection import Body
from hookwright.agent_api.discovery import GRAPH_ROUTE
from hookwright.emulator.requests import JsonBody, ServiceError, emulator_of, invalid
from hookwright.emulator.state import EmulatedAgent, agent_url

_AGENTS = "/subscriptions/emulator/resourceGroups/emulator/providers/Microsoft.App/agents"

router = APIRouter()


@router.post(GRAPH_ROUTE)
async def query(request: Request, body: JsonBody) -> Body:
    emulator = emulator_of(request)
    try:
        start = int(body.get("options", {}).get("$skipToken", 0))
    except (ValueError, TypeError, AttributeError):
        raise invalid("`options.$skipToken` must come from an earlier page.") from None
    names, end = sorted(emulator.agents), start + emulator.page_size
    rows = [_resource(request, emulator.agents[name]) for name in names[start:end]]
    return {"data": rows} | ({"$skipToken": str(end)} if end < len(names) else {})


@router.get(_AGENTS + "/{name}")
async def resource(request: Request, name: str) -> Body:
    if not (agent := emulator_of(request).agents.get(name)):
        raise ServiceError(404, "ResourceNotFound", "There is no such agent.")
    return _resource(request, agent)


def _resource(request: Request, agent: EmulatedAgent) -> Body:
    return {
        "id": f"{_AGENTS}/{agent.name}",
        "name": agent.name,
        "location": "loopback",
        "tags": {"environment": agent.name.partition("-")[0]},
        "properties": {
            "agentEndpoint": agent_url(request.app.state.url, agent.name),
            "powerState": "Stopped" if "stopped" in agent.quirks else "Running",
            "provisioningState": "Succeeded",
        },
    }
