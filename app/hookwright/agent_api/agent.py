"""One agent's documents and tools."""

from contextlib import suppress
from typing import Any

from hookwright.agent_api.connection import Body, Connection, segment
from hookwright.agent_api.errors import AgentError, AgentNotFoundError, NoSuchRouteError
from hookwright.spec.curl import ROUTES
from hookwright.spec.fields import RESERVED_PREFIX
from hookwright.spec.kinds import Kind

TOOLS_ROUTE = "/api/v2/agent/tools"


def without_nulls(value: Any) -> Any:
    """The service reads every unset field back as null."""
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items() if each is not None}
    return [without_nulls(each) for each in value] if isinstance(value, list) else value


class Agent(Connection):
    def documents(self, kind: Kind) -> list[Body]:
        """All but the system's own hooks."""
        return [
            self._document(kind, body)
            for body in self.items(ROUTES[kind])
            if kind != "GlobalHook" or not str(body.get("name")).lower().startswith(RESERVED_PREFIX)
        ]

    def get(self, kind: Kind, name: str) -> Body | None:
        try:
            return self._document(kind, self.read(f"{ROUTES[kind]}/{segment(name)}"))
        except AgentNotFoundError:
            return None
        except NoSuchRouteError:  # For agent-level hooks, only the list is documented.
            return next((body for body in self.documents(kind) if body["name"] == name), None)

    def put(self, kind: Kind, name: str, body: Body) -> None:
        self.request("PUT", f"{ROUTES[kind]}/{segment(name)}", body)

    def delete(self, kind: Kind, name: str) -> None:
        with suppress(AgentNotFoundError):
            self.request("DELETE", f"{ROUTES[kind]}/{segment(name)}")

    def tool_names(self) -> list[str]:
        tools = self.items(TOOLS_ROUTE, key="data")
        return sorted({tool["name"] for tool in tools if isinstance(tool.get("name"), str)})

    def obstacle(self) -> str:
        """What keeps us from reading its hooks, if anything. Only a write can test writing."""
        try:
            for kind in ROUTES:
                self.documents(kind)
        except AgentError as error:
            return str(error)
        return ""

    def _document(self, kind: Kind, body: Any) -> Body:
        match body:
            case {"name": str(), "properties": {**properties}}:
                events = properties.get("hooks") or {}
                if isinstance(properties.get("hook") or {}, dict) and _are_events(events):
                    return dict(body) | {"type": body.get("type") or kind}
        raise self.not_the_api(ROUTES[kind])


def _are_events(events: Any) -> bool:
    return isinstance(events, dict) and all(
        isinstance(hooks, list) and all(isinstance(hook, dict) for hook in hooks)
        for hooks in filter(None, events.values())
    )
