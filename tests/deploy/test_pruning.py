"""Only what this very hook set deployed is ever deleted."""

import pytest

from tests.deploy.bodies import agent, command, hook, prompt

BOTH = (hook(), hook("old"))


@pytest.fixture(params=["journal", "id"])
def deployed(request, site):
    """A checkout that can show, in one of the two ways, that it deployed BOTH."""
    if request.param == "journal":
        site.push(*BOTH)
        return site
    site.checkout("team-a").push(*BOTH)
    return site.checkout("team-a", source="/fresh/checkout")


def test_a_removed_hook_is_deleted_only_with_prune(deployed):
    assert (deployed.push(hook()).status, deployed.hook_names()) == ("failed", ["gate", "old"])
    assert (deployed.push(hook(), prune=True).status, deployed.hook_names()) == ("stored", ["gate"])


def test_a_removed_hook_that_still_runs_is_not_in_sync(deployed):
    status = deployed.drift(hook())
    assert (status.state, [each.action for each in status.changes]) == ("behind", ["delete"])


def test_a_removed_hook_with_a_hotfix_also_needs_force(deployed):
    deployed.edit("old", hook=prompt("impact"))
    assert deployed.push(hook(), prune=True).plan.unagreed_overwrites


def test_a_pruned_hook_comes_back_with_a_rollback_and_can_be_pruned_again(deployed):
    deployed.roll_back(deployed.push(hook(), prune=True))
    assert deployed.hook_names() == ["gate", "old"]
    deployed.push(hook(), prune=True)
    assert deployed.hook_names() == ["gate"]


def test_someone_elses_new_hook_of_the_same_name_is_left(deployed):
    deployed.seed(hook("old", prompt("impact")))
    assert not deployed.plan(hook(), prune=True).writes


def test_a_part_of_the_set_deletes_nothing(deployed):
    deployed.identity = deployed.identity.model_copy(update={"is_whole": False})
    assert not deployed.plan(hook(), prune=True).writes


def test_another_folder_deletes_nothing(deployed):
    assert not deployed.checkout(source="/other", keeps_journal=True).plan(hook()).writes


def test_a_hook_that_moved_to_another_folder_is_left(site):
    site.push(*BOTH)
    site.checkout(source="/other", keeps_journal=True).push(hook("old"))
    assert not site.plan(hook(), prune=True).writes


def test_a_removed_custom_agent_loses_only_the_events_that_the_set_deployed(site):
    site.seed(agent(hooks={"Start": [command()]}))
    site.push(hook(), agent(hooks={"Stop": [prompt()]}))
    assert site.push(hook(), prune=True).status == "stored"
    assert [event for event, hooks in site.live("triage")["hooks"].items() if hooks] == ["Start"]


def test_two_teams_with_one_example_share_its_hooks_until_both_let_go(site):
    teams = [site.checkout("team-a"), site.checkout("team-b")]
    for team in teams:
        team.push(*BOTH)
    teams[0].push(hook(), prune=True)
    assert site.hook_names() == ["gate", "old"]
    teams[1].push(hook(), prune=True)
    assert site.hook_names() == ["gate"]


def test_a_shared_hook_is_behind_until_the_other_team_changes_it(site):
    ours, theirs = site.checkout("team-a"), site.checkout("team-b")
    ours.push(hook())
    theirs.push(hook())
    edited = hook(definition=prompt("impact"))
    assert ours.drift(edited).state == "behind"
    theirs.push(hook(definition=prompt("author")), force=True)
    assert ours.drift(edited).state == "drifted"


def test_a_team_without_an_id_does_not_prune_a_hook_that_it_found_in_place(site):
    site.push(*BOTH)
    second = site.checkout(source="/second/team")
    second.push(*BOTH)
    assert not second.plan(hook(), prune=True).writes


def test_a_rollback_does_not_delete_a_hook_that_another_team_now_shares(site):
    first = site.checkout("team-a")
    pushed = first.push(hook())
    site.checkout("team-b").push(hook())
    assert (first.roll_back(pushed).status, site.hook_names()) == ("failed", ["gate"])
