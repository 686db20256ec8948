"""Bodies and answers written out from Microsoft's reference and users' reports.

The emulator checks documents with our own `spec`, so a misreading that the two share would pass
any test built from it. Nothing here comes from `spec`.
"""

import itertools

import httpx
import pytest

from hookwright.emulator.server import running
from hookwright.emulator.state import Emulator

AGENTS = "/api/v2/extendedAgent/agents"
HOOKS = "/api/v2/extendedAgent/hooks"
SETTINGS = "/api/v2/agent/settings/global"
PERMISSIONS = {"permissions": {"allow": [], "ask": [], "deny": ["bash(az * delete *)"]}}


@pytest.fixture(scope="module")
def addresses():
    with running(Emulator()) as url:
        yield (f"{url}/agents/agent-{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def client():
    with httpx.Client(headers={"Authorization": "Bearer x"}, trust_env=False) as client:
        yield client


@pytest.fixture
def http(client, addresses):
    client.base_url = next(addresses)
    return client


def global_hook(hook=None, name="n", **properties):
    hook = hook or {
        "type": "prompt",
        "prompt": "p",
        "timeout": 30,
        "failMode": "allow",
        "maxRejections": 3,
    }
    given = {"eventType": "Stop", "activationMode": "always", "description": "d", "hook": hook}
    return {"name": name, "type": "GlobalHook", "tags": [], "properties": given | properties}


def custom_agent(**properties):
    hooks = {
        "Stop": [{"type": "prompt", "prompt": "p"}],
        "PostToolUse": [{"type": "command", "matcher": "*", "script": "s"}],
    }
    given = {"instructions": "i", "handoffDescription": "", "handoffs": [], "tools": []}
    body = {"name": "n", "type": "ExtendedAgent", "tags": []}
    return body | {"properties": given | {"hooks": hooks} | properties}


def prompt(**fields):
    return {"type": "prompt", "prompt": "p"} | fields


def script(size):
    return {"type": "command", "script": "#!/bin/bash\n".ljust(size, "#")}


def holds(stored, sent):
    """Whether everything that was sent is there, whatever has been added."""
    if isinstance(sent, dict):
        return all(holds(stored.get(key), value) for key, value in sent.items())
    if isinstance(sent, list):
        return len(stored) == len(sent) and all(map(holds, stored, sent))
    return stored == sent


@pytest.mark.parametrize(
    "body",
    [
        global_hook(),
        global_hook() | {"tags": ["ops"], "owner": "platform"},
        global_hook(name="Letters-digits_09"),
        global_hook(activationMode="onDemand"),
        global_hook(eventType="Start"),
        global_hook(script(20) | {"matcher": "(?s:.*)"}, eventType="PreToolUse"),
        global_hook({"type": "command", "command": "c", "matcher": "*"}, eventType="PostToolUse"),
        global_hook(prompt(timeout=1, maxRejections=1, failMode="Block")),
        global_hook(prompt(timeout=300, maxRejections=25, model="ReasoningHeavy")),
        global_hook(prompt(prompt="Is ${{ this }} quoted?")),
        global_hook(script(64 * 1024)),
        custom_agent(),
        custom_agent(hooks={"PreToolUse": [script(20) | {"matcher": "(?s:.*)"}]}),
        custom_agent(mcpTools=["a_b"], enableVanillaMode=True, allowParallelToolCalls=False),
    ],
)
def test_a_valid_body_is_accepted_and_reads_back(http, body):
    route = HOOKS if body["type"] == "GlobalHook" else AGENTS
    reply = http.put(f"{route}/{body['name']}", json=body)
    assert reply.status_code == 202, reply.text
    stored = http.get(f"{route}/{body['name']}").json()
    assert holds(stored, body)
    assert reply.json() == stored
    assert http.get(route).json() == {"value": [stored], "nextLink": None}


@pytest.mark.parametrize(
    "body",
    [
        global_hook(name="system__mine"),
        global_hook(name="a.b"),
        global_hook(eventType="SessionEnd"),
        global_hook(activationMode="on-demand"),
        global_hook({"type": "prompt"}),
        global_hook({"type": "webhook", "prompt": "p"}),
        global_hook(script(20) | {"command": "c"}),
        global_hook(script(64 * 1024 + 1)),
        global_hook(prompt(timeout=301)),
        global_hook(prompt(maxRejections=0)),
        global_hook(prompt(maxRejections=26)),
        global_hook(prompt(failMode="deny")),
        custom_agent(handoffs=None),
        custom_agent(handoffs=["missing"]),
    ],
)
def test_an_invalid_body_is_a_validation_failure(http, body):
    route = HOOKS if body["type"] == "GlobalHook" else AGENTS
    reply = http.put(f"{route}/{body['name']}", json=body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, "ValidationFailure")
    assert http.get(route).json()["value"] == []


def test_a_hook_without_its_type_is_an_invalid_object(http):
    body = global_hook()
    del body["type"]
    assert http.put(f"{HOOKS}/n", json=body).json()["error"]["code"] == "InvalidObjectType"


def test_a_read_fills_in_the_activation_mode_and_the_timeout(http):
    body = {
        "name": "n",
        "type": "GlobalHook",
        "properties": {"eventType": "Stop", "hook": prompt()},
    }
    stored = http.put(f"{HOOKS}/n", json=body).json()["properties"]
    assert (stored["activationMode"], stored["hook"]["timeout"]) == ("always", 30)


def test_a_put_clears_what_it_omits(http):
    http.put(f"{AGENTS}/n", json=custom_agent())
    http.put(f"{AGENTS}/n", json=custom_agent() | {"properties": {"handoffs": []}})
    assert http.get(f"{AGENTS}/n").json()["properties"]["hooks"] is None


def test_a_patch_keeps_what_it_omits(http):
    http.put(f"{AGENTS}/n", json=custom_agent())
    http.patch(f"{AGENTS}/n", json=custom_agent() | {"properties": {"instructions": "j"}})
    assert holds(http.get(f"{AGENTS}/n").json(), custom_agent(instructions="j"))


def test_an_agents_type_is_not_returned(http):
    stored = http.put(f"{AGENTS}/n", json=custom_agent(agentType="Autonomous")).json()
    assert "agentType" not in stored["properties"]


def test_the_tool_catalogue_is_under_data(http):
    names = [tool["name"] for tool in http.get("/api/v2/agent/tools").json()["data"]]
    assert "RunAzCliWriteCommands" in names


def test_before_its_first_write_the_policy_is_three_empty_lists_with_no_etag(http):
    reply = http.get(SETTINGS)
    assert reply.json() == {"permissions": {"allow": [], "ask": [], "deny": []}}
    assert "ETag" not in reply.headers


def test_the_first_policy_is_written_with_a_star_and_later_ones_with_the_etag(http):
    assert http.put(SETTINGS, json=PERMISSIONS, headers={"If-Match": "*"}).status_code == 200
    read = http.get(SETTINGS)
    assert read.json() == PERMISSIONS
    condition = {"If-Match": read.headers["ETag"]}
    looser = {"permissions": {"allow": [], "ask": [], "deny": []}}
    assert http.put(SETTINGS, json=looser, headers=condition).status_code == 200
    assert http.put(SETTINGS, json=PERMISSIONS, headers=condition).status_code == 412
    assert http.get(SETTINGS).json() == looser


def test_a_policy_needs_if_match(http):
    assert http.put(SETTINGS, json=PERMISSIONS).status_code == 428


@pytest.mark.parametrize(("count", "status"), [(1000, 200), (1001, 400)])
def test_a_policy_holds_a_thousand_patterns(http, count, status):
    lists = {"allow": [], "ask": [], "deny": [f"Tool{number}" for number in range(count)]}
    reply = http.put(SETTINGS, json={"permissions": lists}, headers={"If-Match": "*"})
    assert reply.status_code == status
