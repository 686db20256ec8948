import json

from hookwright.deploy import drift
from hookwright.deploy.records import PushOptions
from hookwright.deploy.wanted import wanted_from
from hookwright.spec.hook_set import read_file
from tests.deploy.bodies import agent, command, hook, prompt


def wanted(*bodies):
    return wanted_from(read_file("all.json", json.dumps(bodies)).documents)


def state(site, *bodies, last=None):
    (snapshot,) = drift.survey(site.client, [site.url])
    return drift.standing(wanted(*bodies), snapshot, PushOptions(), last).state


def test_a_rollback_removes_what_was_created_and_restores_what_was_deleted(site):
    site.seed(hook("old"))
    before = site.state()
    pushed = site.push(hook(), agent(hooks={"Stop": [prompt()]}), delete=("old",))
    assert (site.roll_back(pushed).status, site.state()) == ("stored", before)
    assert not site.roll_back(pushed).wrote


def test_a_rollback_keeps_later_edits_to_other_fields(site):
    site.seed(agent())
    pushed = site.push(agent(tools=["ReadFile"], hooks={"Stop": [prompt()]}), all_fields=True)
    later = {"Stop": [prompt()], "PostToolUse": [command(matcher="*")]}
    site.seed(agent(instructions="Later.", tools=["ReadFile"], hooks=later))
    assert site.roll_back(pushed).status == "stored"
    live = site.live("triage")
    assert (live["instructions"], live["tools"], [*live["hooks"]]) == (
        "Later.",
        None,
        ["PostToolUse"],
    )


def test_a_rollback_loses_a_later_edit_only_by_force(site):
    for body, edited in [(hook(), hook(definition=prompt("impact"))), (agent(), agent(model="m"))]:
        pushed = site.push(body)
        site.seed(edited)
        before = site.state()
        assert (site.roll_back(pushed).status, site.state()) == ("failed", before)
        assert site.roll_back(pushed, force=True).status == "stored"
    assert site.state() == {"ExtendedAgent": {}, "GlobalHook": {}}


def test_each_state_of_a_target_is_told_apart(site):
    old, new = (agent(hooks={"Stop": [prompt(word)]}) for word in ("owner", "impact"))
    assert state(site, old) == "missing"
    last = site.push(old)
    site.seed(agent(instructions="Not ours.", hooks={"Stop": [prompt()]}))
    assert state(site, old, last=last) == "in_sync"
    assert state(site, new, last=last) == state(site, old, hook(), last=last) == "behind"
    site.seed(agent(hooks={"Stop": [prompt("author")]}))
    assert state(site, old, last=last) == state(site, new, last=last) == "drifted"
    site.agent.write("ExtendedAgent", "triage", None)
    assert state(site, old, last=last) == "missing"
    site.agent.quirks = {"empty-403"}
    assert state(site, old, last=last) == "unknown"


def test_a_dropped_field_is_drift_until_it_is_acknowledged(site):
    strict, site.agent.quirks = hook(definition=prompt(failMode="block")), {"dropped-fields"}
    last = site.push(strict)
    assert state(site, strict, last=last) == "drifted"
    last.acknowledged = True
    assert state(site, strict, last=last) == "in_sync"
    site.seed(hook(definition=prompt("impact")))
    assert state(site, strict, last=last) == "drifted"


def test_hooks_that_no_document_covers_are_listed_from_every_page(site):
    site.seed(*map(hook, "abc"), agent(hooks={"Stop": [prompt()], "PostToolUse": [command()]}))
    site.agent.write("GlobalHook", "system__x", {"name": "system__x", "properties": None})
    (snapshot,) = drift.survey(site.client, [site.url])
    claimed = drift.claims(wanted(hook("a"), hook("b"), agent(hooks={"Stop": []})))
    assert drift.unmanaged(snapshot, claimed) == [
        ("ExtendedAgent", "triage", "PostToolUse"),
        ("GlobalHook", "c", ""),
    ]


def test_a_rollback_leaves_the_defaults_that_the_service_added(site, monkeypatch):
    def with_default(kind, name, body):
        write(kind, name, body | {"properties": body["properties"] | {"enableSkills": False}})

    site.seed(agent())
    write = site.agent.write
    monkeypatch.setattr(site.agent, "write", with_default)
    assert site.roll_back(site.push(agent(hooks={"Stop": [prompt()]}))).status == "stored"
