import json
import subprocess

import httpx
import pytest

from hookwright.emulator.server import running
from hookwright.emulator.state import Emulator
from tests.support import need_program

AGENTS, HOOKS = "/api/v2/extendedAgent/agents", "/api/v2/extendedAgent/hooks"


@pytest.fixture(scope="module")
def http():
    with (
        running(Emulator(page_size=2)) as url,
        httpx.Client(base_url=url, headers={"Authorization": "Bearer x"}, trust_env=False) as http,
    ):
        yield http


def hook(name, **properties):
    given = {"eventType": "Stop", "hook": {"prompt": "Check."}}
    return {"name": name, "type": "GlobalHook", "properties": given | properties}


def test_curl_stores_a_custom_agent_that_has_no_type(http):
    body = {"name": "a", "properties": {"instructions": "Olá 🚀", "handoffs": [], "novel": 1}}
    sent = subprocess.run(
        [
            *(need_program("curl"), "--noproxy", "*", "-X", "PUT", f"{http.base_url}{AGENTS}/a"),
            *("-H", "Authorization: Bearer x", "-H", "Content-Type: application/json"),
            *("-d", "@-", "-w", "%{http_code}"),
        ],
        input=json.dumps(body),
        capture_output=True,
        encoding="utf-8",
    )
    assert sent.stdout.endswith("202")
    stored = http.get(f"{AGENTS}/a").json()["properties"]
    assert stored.items() >= (body["properties"] | {"hooks": None}).items()


def test_a_hook_gains_nulls_and_defaults_and_loses_enabled(http):
    http.put(f"{HOOKS}/h", json=hook("h", enabled=False, permissionDecision="deny"))
    stored = http.get(f"{HOOKS}/h").json()["properties"]
    assert stored.keys() == {"eventType", "activationMode", "description", "hook"}
    assert (stored["hook"]["timeout"], stored["hook"]["script"]) == (30, None)
    assert http.put(f"{HOOKS}/h", json=http.get(f"{HOOKS}/h").json()).status_code == 202


@pytest.mark.parametrize(
    ("route", "body", "said"),
    [
        (HOOKS, hook("x") | {"type": ""}, "InvalidObjectType"),
        (HOOKS, hook("other"), "`name`"),
        (HOOKS, hook("x", activationMode="on-demand"), "onDemand"),
        (HOOKS, hook("x", hook={"prompt": "p", "timeout": 0}), "from 1 to 300"),
        (HOOKS, hook("x", hook=[1]), "mapping"),
        (AGENTS, {"name": "x", "properties": {"handoffs": None}}, "Handoffs cannot be null"),
        (AGENTS, {"name": "x", "properties": {"handoffs": ["ghost"]}}, "ghost"),
        (AGENTS, {"name": "x", "properties": {"handoffs": [], "hooks": {"Stop": 1}}}, "list"),
        (AGENTS, [], "object"),
    ],
)
def test_an_invalid_body_is_refused_and_not_stored(http, route, body, said):
    reply = http.put(f"{route}/x", json=body)
    assert (reply.status_code, said in reply.text) == (400, True), reply.text
    assert http.get(f"{route}/x").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": ""}, 401),
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "http://localhost:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_pages_and_callers_without_a_token_are_turned_away(http, headers, status):
    assert http.get(HOOKS, headers=headers).status_code == status


def test_each_prefix_is_an_agent_with_its_own_pages_and_quirks(http):
    for name in "abc":
        http.put(f"/agents/eu{HOOKS}/{name}", json=hook(name))
    first = http.get(f"/agents/eu{HOOKS}").json()
    assert [each["name"] for each in http.get(first["nextLink"]).json()["value"]] == ["c"]
    http.put("/agents/eu/emulator/quirks", json=["empty-403"])
    refused = http.get(f"/agents/eu{HOOKS}")
    assert (refused.status_code, refused.content) == (403, b"")
    assert http.get(f"/agents/us{HOOKS}").json() == {"value": [], "nextLink": None}


def test_state_in_a_folder_outlives_the_emulator(tmp_path):
    Emulator(folder=tmp_path).agent("eu").write("GlobalHook", "h", hook("h"))
    assert Emulator(folder=tmp_path).agents["eu"].read("GlobalHook", "h") == hook("h")


def test_an_unknown_quirk_is_bad_usage(hookwright):
    result = hookwright("emulator", "--quirk", "flaky")
    assert (result.returncode, "late-reads" in result.stderr) == (2, True)
