"""Walks every route that the server has, so a route added later is covered as well."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from hookwright.identity.roles import Role
from hookwright.settings import Settings
from hookwright.web.access import required_role
from hookwright.web.pages import health
from hookwright.web.server import create_app
from tests.databases import on_both_databases

PUBLIC = {"/healthz", "/sign-in", "/sign-in/callback", "/sign-out"}


def routes(server):
    found = [
        (method, route.path_format, required_role(route))
        for route in iter_route_contexts(server.app.routes)
        for method in route.methods or ()
    ]
    assert len(found) > 25
    return found


def ask(client, method, path):
    # No row has this number, so nothing is changed and no stream stays open.
    with client.stream(method, re.sub(r"{.*?}", "987654", path)) as response:
        return response.status_code


def test_only_the_door_is_public(team):
    assert {path for _, path, role in routes(team) if role is Role.NONE} == PUBLIC


@pytest.mark.parametrize("mode", ["server", "team"])
def test_every_other_route_refuses_a_stranger(request, mode):
    server = request.getfixturevalue(mode)
    stranger = server.anonymous()
    for method, path, _ in routes(server):
        if path not in PUBLIC:
            assert ask(stranger, method, path) == 401, (method, path)


@on_both_databases
def test_every_route_admits_exactly_the_roles_that_it_names(team):
    for role in Role:
        client, user = team.client(role), team.user(role)
        for method, path, needed in routes(team):
            if path not in PUBLIC:
                status = ask(client, method, path)
                assert (status == 403) != user.can(needed), (role, method, path, status)
                assert status != 401 and status < 500, (role, method, path, status)


def test_settings_and_changes_need_more_than_the_viewer_role(team):
    for method, path, role in routes(team):
        if path in PUBLIC or path.startswith("/settings/tokens"):
            continue
        if path.startswith("/settings/"):
            assert role is Role.ADMIN, path
        elif method != "GET" and path.startswith(("/library", "/api/sets", "/sets")):
            assert role.rank >= Role.AUTHOR.rank, path


def test_a_route_that_names_no_role_stops_the_start(storage, monkeypatch):
    monkeypatch.setattr(health, "router", type(health.router)())
    health.router.get("/forgotten")(lambda: None)
    with pytest.raises(TypeError, match="/forgotten must say who may use it"):
        create_app(Settings(**storage))
