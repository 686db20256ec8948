import json

import pytest

from tests.databases import on_both_databases
from tests.deploy.bodies import command, hook, prompt
from tests.rollouts.api_user import files, hotfix, live


@on_both_databases
def test_a_rollback_puts_back_what_was_there(me, emulator, dev, prod):
    deploy = me.push(set_id := me.create(files()), dev, prod)
    assert me.roll_back(deploy) == ("stored", ["stored"] * 2)
    assert (live(emulator, "prod"), live(emulator, "dev"), me.states(set_id)) == (None, None, [])
    assert me.deploy(deploy)["state"] == "rolled_back"
    assert "rollback" in me.refused(f"/deploys/{deploy}/start")


def test_a_target_that_nobody_touched_is_behind_after_a_rollback_and_an_edit(me, dev):
    me.push(set_id := me.create(files(prompt(maxRejections=2))), dev)
    me.save(set_id, files(prompt(maxRejections=5)))
    me.roll_back(me.push(set_id, dev))
    me.save(set_id, files(prompt("approver", maxRejections=5, timeout=9)))
    assert me.states(set_id) == ["behind"]


@pytest.fixture
def failed_rollback(me, emulator, dev):
    """The target was stopped when it was planned, and is back."""
    deploy = me.push(me.create(files()), dev)
    emulator.agent("dev").quirks = {"stopped"}
    rollback = me.post(f"/deploys/{deploy}/rollback")["id"]
    assert me.outcome(rollback) == ("stopped", ["failed"])
    emulator.agent("dev").quirks = set()
    return deploy, rollback


def test_a_rollback_that_failed_is_not_called_rolled_back(me, failed_rollback):
    assert me.deploy(failed_rollback[0])["state"] == "rollback_incomplete"
    actions = [event["action"] for event in me.events("deploy.roll")]
    assert actions == ["deploy.rollback_started", "deploy.rollback_failed"]


def test_a_rollback_resumes_once_its_target_is_back(me, emulator, failed_rollback):
    deploy, rollback = failed_rollback
    assert me.start(rollback) == ("stored", ["stored"])
    assert (live(emulator, "dev"), me.deploy(deploy)["state"]) == (None, "rolled_back")
    assert me.events("deploy.roll")[-1]["action"] == "deploy.rolled_back"


def test_a_resumed_rollback_loses_no_edit_made_in_the_outage(me, emulator, failed_rollback):
    hotfix(emulator, "dev", timeout=99)
    assert me.start(failed_rollback[1]) == ("stopped", ["failed"])
    assert live(emulator, "dev")["timeout"] == 99
    assert me.deploy(failed_rollback[1])["needs_new_plan"]


def test_a_push_that_changed_nothing_does_not_outlive_a_rollback(me, dev):
    me.push(set_id := me.create(files()), dev)
    me.save(set_id, files(command(timeout=9)))
    second = me.push(set_id, dev)
    me.push(set_id, dev)
    me.roll_back(second)
    (placement,) = me.post(f"/sets/{set_id}/drift")
    assert (placement["state"], placement["revision"]) == ("behind", 1)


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
    assert (me.roll_back(first)[0], me.states(set_id)) == ("stored", ["behind"])
