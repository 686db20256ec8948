import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import httpx
from sqlalchemy import delete, update

from hookwright.rollouts import shipping
from hookwright.rollouts.deploys import Deploy
from hookwright.workspace.leases import Lease
from tests.databases import on_both_databases
from tests.deploy.bodies import command, hook
from tests.rollouts.api_user import ApiUser, files, live
from tests.support import wait_until


@on_both_databases
def test_two_replicas_never_deploy_to_one_target_at_once(me, emulator, start_server):
    target, elsewhere = me.add_target(emulator, "dev"), ApiUser(start_server().client())
    first, second = (me.plan(me.create(files()), target) for _ in range(2))
    emulator.agent("dev").quirks = {"hang"}
    me.post(f"/deploys/{first}/start")
    wait_until(lambda: elsewhere.deploy(first)["targets"][0]["status"] == "writing")
    assert "Another deploy" in elsewhere.refused(f"/deploys/{second}/start")
    assert "running already" in elsewhere.refused(f"/deploys/{first}/start")
    assert "still running" in elsewhere.refused(f"/deploys/{first}/rollback")
    emulator.agent("dev").quirks = set()
    assert elsewhere.outcome(first)[0] == "stored"


def test_a_deploy_is_stopped_from_another_replica_and_resumed(
    me, emulator, dev, prod, start_server
):
    elsewhere = ApiUser(start_server().client())
    deploy = me.plan(me.create(files()), dev, prod)
    assert "not running" in elsewhere.refused(f"/deploys/{deploy}/stop")
    emulator.agent("dev").quirks = {"hang"}
    me.post(f"/deploys/{deploy}/start")
    wait_until(lambda: live(emulator, "dev"))
    elsewhere.post(f"/deploys/{deploy}/stop")
    (run,) = (each for each in threading.enumerate() if each.name == f"deploy {deploy}")
    wait_until(run.halt.is_set)
    emulator.agent("dev").quirks = set()
    assert (me.outcome(deploy), live(emulator, "prod")) == (
        ("stopped", ["stored", "waiting"]),
        None,
    )
    halted = me.events("deploy.")[-1]
    assert (halted["action"], "stopped_by" in halted["details"]) == ("deploy.halted", True)
    assert me.start(deploy) == ("stored", ["stored"] * 2)


@contextmanager
def serve_process(data_dir):
    program = Path(sys.executable).with_name("hookwright")
    serve = [program, "serve", "--port", "0", "--no-browser", "--data-dir", data_dir]
    with subprocess.Popen(serve, env=os.environ, stdout=subprocess.PIPE, text=True) as process:
        try:
            link = httpx.URL(process.stdout.readline().strip())
            key = {"Authorization": f"Bearer {link.params['key']}"}
            with httpx.Client(base_url=link.copy_with(query=None), headers=key, timeout=60) as http:
                yield ApiUser(http)
        finally:
            process.kill()


def test_killing_the_server_in_mid_deploy_loses_nothing(emulator, storage, start_server):
    emulator.agent("dev").write("GlobalHook", "gate", hook(definition=command(timeout=7)))
    with serve_process(storage["data_dir"]) as doomed:
        chosen = [doomed.add_target(emulator, name) for name in ("dev", "prod")]
        set_id = doomed.create(files())
        doomed.push(set_id, 1)  # The server's own emulator.
        deploy = doomed.plan(set_id, *chosen, force=True)
        emulator.agent("dev").quirks = {"hang"}
        doomed.post(f"/deploys/{deploy}/start")
        wait_until(lambda: live(emulator, "dev")["timeout"] == 30)
    emulator.agent("dev").quirks = set()
    restarted = start_server()
    with restarted.database.session() as db:  # In place of waiting for the lease to run out.
        db.execute(delete(Lease))
        db.commit()
    me = ApiUser(restarted.client())
    assert me.outcome(deploy) == ("interrupted", ["writing", "waiting"])
    assert me.start(deploy) == ("stored", ["stored"] * 2)
    assert me.states(set_id) == ["in_sync"] * 3
    assert me.roll_back(deploy)[0] == "stored"
    assert (live(emulator, "dev")["timeout"], live(emulator, "prod")) == (7, None)


def test_a_deploy_interrupted_after_its_last_write_can_still_be_finished(me, server):
    deploy = me.push(me.create(files()), 1)
    with server.database.session() as db:
        db.execute(update(Deploy).values(phase="running"))
        db.commit()
    assert me.outcome(deploy) == ("interrupted", ["stored"])
    assert me.start(deploy) == ("stored", ["stored"])


def test_a_server_that_stops_writes_no_further_document(me, server, emulator, dev, caplog):
    many = {f"{n}.json": json.dumps(hook(f"hook-{n}")) for n in range(12)}
    deploy = me.plan(me.create(many), dev)
    agent = emulator.agent("dev")
    write = agent.write

    def halt_at_the_second(*document):
        write(*document)
        if len(agent.documents["GlobalHook"]) == 2:
            shipping.halt_all(server.app.state.agent_clients, seconds=0)

    agent.write = halt_at_the_second
    assert me.start(deploy) == ("stopped", ["failed"])
    assert len(agent.documents["GlobalHook"]) == 2
    assert "hook-0, hook-1" in me.deploy(deploy)["targets"][0]["message"]
    assert f"Deploy {deploy} was halted" in caplog.text
    assert me.events("deploy.")[-1]["action"] == "deploy.halted"
    assert me.start(deploy) == ("stored", ["stored"])
