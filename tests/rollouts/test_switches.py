import copy

from tests.deploy.bodies import command, hook
from tests.rollouts.api_user import ApiUser, files


def test_a_hook_goes_off_on_the_chosen_targets_and_comes_back(me, emulator, dev, prod):
    me.push(set_id := me.create(files()), dev, prod)
    before = copy.deepcopy(emulator.agent("prod").documents)
    off = me.post("/switches/off", hook="gate", targets=[prod], reason="Blocks the fix")
    assert off["ok"] and off["targets"][0]["target"]["switches"][0]["reason"] == "Blocks the fix"
    assert me.states(set_id) == ["in_sync", "switched_off"]
    assert "Blocks the fix" in me.http.get("/fleet").text
    assert me.post("/switches/on", hook="gate", targets=[prod])["ok"]
    assert emulator.agent("prod").documents == before
    assert me.states(set_id) == ["in_sync", "in_sync"]


def test_a_push_does_not_bring_a_switched_off_hook_back(me, dev):
    me.push(set_id := me.create(files()), dev)
    me.post("/switches/off", hook="gate", targets=[dev], reason="Noisy")
    me.save(set_id, files(command(timeout=9)))
    me.push(set_id, dev)
    assert me.states(set_id) == ["switched_off"]


def test_a_target_that_is_down_neither_holds_up_the_rest_nor_counts(me, emulator, dev, prod):
    me.push(me.create(files()), dev, prod)
    emulator.agent("dev").quirks = {"stopped"}
    off = me.post("/switches/off", hook="gate", targets=[dev, prod], reason="Noisy")
    assert (off["ok"], [each["status"] for each in off["targets"]]) == (False, ["failed", "stored"])
    assert [event["subject"] for event in me.events("target.hook_switched_off")] == ["prod"]


def test_a_hook_that_is_not_there_is_not_reported_as_off(me, dev):
    assert not me.post("/switches/off", hook="typo", targets=[dev], reason="Noisy")["ok"]


def test_a_protected_target_needs_a_deployer_and_a_reason_but_no_review(team, emulator):
    admin, author, deployer = (ApiUser(team.client(r)) for r in ("admin", "author", "deployer"))
    emulator.agent("prod").write("GlobalHook", "gate", hook())
    request = {"hook": "gate", "targets": [admin.add_target(emulator, "prod", protected=True)]}
    assert "deployer role" in author.refused("/switches/off", **request, reason="Outage")
    for path in ("/switches/off", "/switches/on"):
        assert "Give a reason" in deployer.refused(path, **request, reason=" ")
        assert deployer.post(path, **request, reason="Outage")["ok"]
    assert [event["details"]["reason"] for event in admin.events("target.hook")] == ["Outage"] * 2
