"""Finds agents through Resource Graph and Resource Manager."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from hookwright.agent_api.address import AddressError, endpoint
from hookwright.agent_api.client import at_once
from hookwright.agent_api.connection import Body, Connection
from hookwright.agent_api.errors import AgentError

GRAPH_ROUTE = "/providers/Microsoft.ResourceGraph/resources"

_QUERY = (
    "resources | where type =~ 'microsoft.app/agents' "
    "| project id, name, location, tags, properties | order by id asc"
)
_RESOURCE_ID = re.compile(
    r"/subscriptions/[\w-]+/resourceGroups/([\w().-]*[\w()-])"
    r"/providers/Microsoft\.App/agents/(\w[\w.-]*)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Resource:
    id: str
    name: str
    group: str
    location: str
    environment: str  # from an `environment` or `env` tag
    power_state: str
    url: str = ""
    problem: str = ""  # why it has no endpoint to use


def discover(arm: Connection) -> list[Resource]:
    def complete(row: Body) -> Resource:
        listed = _resource(row)
        try:  # Resource Graph can lag behind a new agent.
            return listed if listed.url else look_up(arm, listed.id)
        except (AgentError, AddressError) as error:
            return replace(listed, problem=str(error))

    return at_once(complete, _rows(arm))


def look_up(arm: Connection, resource_id: str) -> Resource:
    if not (found := _RESOURCE_ID.fullmatch(resource_id.strip().rstrip("/"))):
        raise AddressError(
            f"{resource_id[:200]} is not an agent's resource id, which looks like "
            "/subscriptions/ID/resourceGroups/GROUP/providers/Microsoft.App/agents/NAME."
        )
    body = arm.read(found[0], {"api-version": "2025-05-01-preview"})
    if not isinstance(body, dict):
        raise arm.not_the_api(found[0])
    return _resource(body)


def _rows(arm: Connection) -> Iterator[Body]:
    options: Body = {"resultFormat": "objectArray"}
    seen = set()
    while True:
        query = {"query": _QUERY, "options": options}
        page = arm.read(GRAPH_ROUTE, {"api-version": "2024-04-01"}, query=query)
        if not isinstance(page, dict) or not isinstance(page.get("data"), list):
            raise arm.not_the_api(GRAPH_ROUTE)
        yield from page["data"]
        if not (token := page.get("$skipToken")):
            return
        if token in seen:
            raise AgentError("Resource Graph sent the same page twice. Try again later.")
        seen.add(token)
        options["$skipToken"] = token


def _resource(body: Body) -> Resource:
    properties = body.get("properties") or {}
    tags = {key.lower(): value for key, value in (body.get("tags") or {}).items()}
    parts = _RESOURCE_ID.fullmatch(body.get("id", ""))
    resource = Resource(
        id=body.get("id", ""),
        name=body.get("name", ""),
        group=parts[1] if parts else "",
        location=body.get("location", ""),
        environment=tags.get("environment") or tags.get("env") or "",
        power_state=properties.get("powerState") or "",
    )
    if not properties.get("agentEndpoint"):
        return replace(resource, problem="It has no endpoint yet. Wait until it is provisioned.")
    try:
        return replace(resource, url=endpoint(properties["agentEndpoint"]))
    except AddressError as error:
        return replace(resource, problem=str(error))
