import copy
import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from sqlalchemy import delete, update

from hookwright.rollouts.deploys import Deploy
from hookwright.workspace import targets
from hookwright.workspace.leases import Lease
from tests.databases import on_both_databases
from tests.deploy.bodies import command, hook, prompt
from tests.support import wait_until
from tests.web.shipping import Person, emulator, files, live  # noqa: F401

# ruff: noqa: F811


@pytest.fixture
def me(client):
    return Person(client)


@on_both_databases
def test_a_bad_wave_stops_a_deploy_which_resumes_and_rolls_back(me, emulator):
    prod, dev = (me.add_target(emulator, name) for name in ("prod", "dev"))
    set_id = me.create(files(command(failMode="block")))
    deploy = me.plan(set_id, prod, dev)
    me.save(set_id, files(command(timeout=9)))  # Too late: the plan that was shown is what goes.
    emulator.agent("dev").quirks = {"500"}
    assert me.start(deploy) == ("stopped", ["failed", "waiting"])
    assert me.states(set_id) == []
    emulator.agent("dev").quirks = {"dropped-fields"}
    assert me.start(deploy) == ("stopped", ["stored_with_differences", "waiting"])
    me.post(f"/deploys/{deploy}/targets/{dev}/acknowledge")
    assert me.start(deploy) == ("stored", ["stored_with_differences", "stored"])
    assert (live(emulator, "prod")["failMode"], me.states(set_id)) == ("block", ["behind"] * 2)
    assert ">prod<" in me.http.get("/library").text

    assert me.roll_back(deploy) == ("stored", ["stored"] * 2)
    assert (live(emulator, "prod"), live(emulator, "dev"), me.states(set_id)) == (None, None, [])
    assert "rolled back" in me.refused(f"/deploys/{deploy}/start")
    log = me.http.get("/audit", params={"subject": set_id}).text
    assert all(word in log for word in ("started", "resumed", "acknowledged", "rolled"))


@on_both_databases
def test_two_replicas_never_deploy_to_one_target_at_once(me, emulator, start_server):
    target, elsewhere = me.add_target(emulator, "dev"), Person(start_server().client())
    first, second = (me.plan(me.create(files()), target) for _ in range(2))
    emulator.agent("dev").quirks = {"hang"}
    me.post(f"/deploys/{first}/start")
    wait_until(lambda: elsewhere.deploy(first)["targets"][0]["status"] == "writing")
    assert "Another deploy" in elsewhere.refused(f"/deploys/{second}/start")
    assert "running already" in elsewhere.refused(f"/deploys/{first}/start")
    assert "still running" in elsewhere.refused(f"/deploys/{first}/rollback")
    emulator.agent("dev").quirks = set()
    assert elsewhere.outcome(first)[0] == "stored"


@contextmanager
def serve_process(data_dir):
    program = Path(sys.executable).with_name("hookwright")
    serve = [program, "serve", "--port", "0", "--no-browser", "--data-dir", data_dir]
    with subprocess.Popen(serve, env=os.environ, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = httpx.URL(process.stdout.readline().strip())
            key = {"Authorization": f"Bearer {link.params['key']}"}
            with httpx.Client(base_url=link.copy_with(query=None), headers=key, timeout=60) as http:
                yield Person(http)
        finally:
            process.kill()


def test_killing_the_server_in_mid_deploy_loses_nothing(emulator, storage, start_server):
    emulator.agent("dev").write("GlobalHook", "gate", hook(definition=command(timeout=7)))
    with serve_process(storage["data_dir"]) as doomed:
        chosen = [doomed.add_target(emulator, name) for name in ("dev", "prod")]
        set_id = doomed.create(files())
        doomed.push(set_id, 1)  # The server's own emulator.
        deploy = doomed.plan(set_id, *chosen)
        emulator.agent("dev").quirks = {"hang"}
        doomed.post(f"/deploys/{deploy}/start")
        wait_until(lambda: live(emulator, "dev")["timeout"] == 30)
    emulator.agent("dev").quirks = set()
    restarted = start_server()
    with restarted.database.session() as db:  # In place of waiting for the lease to run out.
        db.execute(delete(Lease))
        db.commit()
    me = Person(restarted.client())
    assert me.outcome(deploy) == ("interrupted", ["writing", "waiting"])
    assert me.start(deploy) == ("stored", ["stored"] * 2)
    assert me.states(set_id) == ["in_sync"] * 3
    assert me.roll_back(deploy)[0] == "stored"
    assert (live(emulator, "dev")["timeout"], live(emulator, "prod")) == (7, None)


def test_a_deploy_interrupted_after_its_last_write_can_still_be_finished(me, server):
    deploy = me.push(me.create(files()), 1)
    with server.database.session() as db:
        db.execute(update(Deploy).values(state="running"))
        db.commit()
    assert me.outcome(deploy) == ("interrupted", ["stored"])
    assert me.start(deploy) == ("stored", ["stored"])


def test_a_rollback_that_would_lose_a_later_edit_waits_to_be_confirmed(me, emulator):
    deploy = me.push(me.create(files()), me.add_target(emulator, "dev"))
    emulator.agent("dev").write("GlobalHook", "gate", hook())
    waiting = me.post(f"/deploys/{deploy}/rollback")
    assert (waiting["state"], bool(live(emulator, "dev"))) == ("planned", True)
    assert "would be lost" in me.http.get(f"/deploys/{waiting['id']}").text
    assert (me.start(waiting["id"])[0], live(emulator, "dev")) == ("stored", None)


def test_the_fleet_still_watches_a_later_deploy_once_an_earlier_one_is_rolled_back(me, emulator):
    set_id, target = me.create(files()), me.add_target(emulator, "dev")
    first = me.push(set_id, target)
    me.save(set_id, files() | {"second.json": json.dumps(hook("second"))})
    me.push(set_id, target)
    assert (me.roll_back(first)[0], me.states(set_id)) == ("stored", ["missing"])


def test_the_servers_own_emulator_answers_nobody_who_knows_only_its_port(server):
    url, route = server.app.state.reach.emulator_url, "/api/v2/extendedAgent/hooks"
    http = server.anonymous(headers={"Authorization": "Bearer anything"})
    assert http.get(url + route).status_code == 200
    assert http.get(httpx.URL(url).join(route)).status_code == 404


AGENT = """\
kind: ExtendedAgent
metadata: {name: triage}
spec:
  instructions: Triage.
  hooks:
    Stop:
      # Why this exists.
      - type: command
        timeout: 9
        script: check.sh
"""


@on_both_databases
def test_an_edit_made_elsewhere_shows_and_can_be_reverted_or_adopted(me, emulator):
    target, agent = me.add_target(emulator, "dev"), emulator.agent("dev")
    set_id = me.create({"triage.yaml": AGENT, "check.sh": "#!/bin/bash\nexit 0\n"})
    me.push(set_id, target)
    edited = copy.deepcopy(agent.documents["ExtendedAgent"]["triage"])
    edited["properties"]["hooks"]["Stop"][0] |= {"script": "#!/bin/bash\ntrue\n", "timeout": 30}

    agent.write("ExtendedAgent", "triage", edited)
    assert me.states(set_id) == ["drifted"]
    assert "-true" in me.http.get(f"/fleet/{set_id}/{target}").text
    me.push(set_id, target, revision=1)
    assert me.states(set_id) == ["in_sync"]

    agent.write("ExtendedAgent", "triage", edited)
    me.http.post("/fleet/check")
    assert me.http.post(f"/fleet/{set_id}/{target}/adopt", data={"base": 1}).status_code == 303
    assert me.http.get(f"/api/sets/{set_id}").json()["files"] == {
        "triage.yaml": AGENT.replace("timeout: 9", "timeout: 30"),
        "check.sh": "#!/bin/bash\ntrue\n",
    }
    assert "1 in sync" in me.http.get("/fleet").text
    me.save(set_id, {"triage.yaml": "spec: ["})
    assert "1 behind" in me.http.get("/fleet").text
    agent.quirks = {"empty-403"}
    assert me.states(set_id) == ["unknown"]


def test_unmanaged_hooks_are_listed_until_a_hook_set_adopts_them(me, emulator):
    emulator.agent("dev").write("GlobalHook", "stray", hook("stray", prompt()))
    target = me.add_target(emulator, "dev")
    me.push(me.create(files()), target)
    assert "stray" in me.http.get("/fleet").text
    set_id = me.http.post(f"/fleet/targets/{target}/adopt").headers["location"].split("/")[2]
    assert [*me.http.get(f"/api/sets/{set_id}").json()["files"]] == ["hooks/stray.yaml"]
    assert (me.states(set_id), "Unmanaged" in me.http.get("/fleet").text) == (["in_sync"], False)
    rival = me.deploy(me.plan(me.create(files(), "Rival"), target))
    assert "“Gate” also manages gate" in rival["targets"][0]["plan"]["notes"][0]


def test_agents_are_discovered_or_added_by_resource_id_and_tested(team, emulator):
    admin, arm = team.client("admin"), {"arm": emulator.url}
    resource = "/subscriptions/emulator/resourceGroups/emulator/providers/Microsoft.App/agents/"
    emulator.agent("dev-eu"), emulator.agent("prod-eu").quirks.add("empty-403")
    assert "prod-eu" in admin.post("/settings/targets/discover", data=arm).text
    admin.post("/settings/targets/discovered", data=arm | {"resource": resource + "dev-eu"})
    added = admin.post("/settings/targets", data=arm | {"address": resource + "prod-eu"})
    assert "SRE Agent Reader" in admin.get(added.headers["location"]).text
    again = f"{emulator.url}/agents/dev-eu/".replace("127.0.0.1", "LocalHost")
    for address in ("ftp://127.0.0.1", "emulator:extra", again):
        assert admin.post("/settings/targets", data={"address": address}).status_code == 422
    with team.database.session() as db:
        assert [(t.environment, bool(t.tools), t.allows_threads) for t in targets.listed(db)] == [
            ("dev", True, False),
            ("prod", False, False),
        ]
        assert targets.known_tools(db) is None  # An emulator's catalogue proves nothing.
        targets.add(db, team.user(), "https://a--1.b.eastus2.azuresre.ai").tools = ["ReadFile"]
        db.flush()
        assert targets.known_tools(db) == ("ReadFile",)
