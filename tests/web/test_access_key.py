"""What another local server can do with the cookie that a browser sends to every port."""

import pytest
from fastapi.routing import iter_route_contexts
from playwright.sync_api import expect

from hookwright.web import access_key
from hookwright.web.access import required_role


@pytest.fixture
def neighbour(server):
    visited = server.anonymous()
    visited.get("/", params={"key": server.settings.access_key.get_secret_value()})
    return server.anonymous(cookies=visited.cookies)


def test_the_cookie_alone_changes_nothing(server, neighbour):
    changing = [
        (method, route.path)
        for route in iter_route_contexts(server.app.routes)
        if route.methods and required_role(route)
        for method in route.methods - {"GET", "HEAD"}
    ]
    assert len(changing) > 30
    statuses = {neighbour.request(method, path).status_code for method, path in changing}
    assert statuses == {401}


def test_the_cookie_is_neither_the_key_nor_the_proof(server, neighbour):
    (cookie,) = neighbour.cookies.values()
    assert server.anonymous().get("/library", params={"key": cookie}).status_code == 401
    for header in ({"Authorization": f"Bearer {cookie}"}, {access_key.PROOF_HEADER: cookie}):
        assert neighbour.post("/settings/tokens", headers=header).status_code == 401
    assert access_key.proof(server.settings) not in neighbour.get("/").text


def test_the_printed_link_lets_every_tab_make_changes(server, new_page):
    first = new_page(base_url=server.url)
    first.goto(f"/library?key={server.settings.access_key.get_secret_value()}")
    expect(first).to_have_url(f"{server.url}/library")
    second = first.context.new_page()
    second.goto("/settings/tokens")
    second.get_by_label("Name").fill("script")
    second.get_by_role("button", name="Create token").click()
    expect(second.locator("#secret")).to_contain_text("hwt_")
