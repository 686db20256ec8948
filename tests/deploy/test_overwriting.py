"""A push replaces only what a push wrote, unless it is forced."""

import pytest

from hookwright.deploy.tags import digest_tags
from tests.deploy.bodies import agent, command, hook, prompt

CHANGED = hook(definition=prompt("impact"))


def assert_needs_force(site, *bodies, **options):
    before = site.state()
    refused = site.push(*bodies, **options)
    assert refused.plan.unagreed_overwrites
    assert (refused.status, site.state()) == ("failed", before)
    assert site.push(*bodies, **options, force=True).status == "stored"


def test_a_fresh_checkout_replaces_what_an_earlier_push_wrote(site):
    site.push(hook(), agent(hooks={"Stop": [prompt()]}))
    assert site.checkout().push(CHANGED, agent(hooks={"Stop": [command()]})).status == "stored"


@pytest.mark.parametrize("files", [hook(), CHANGED])
@pytest.mark.parametrize("hotfix", [prompt("author"), prompt(failMode="block")])
def test_a_hotfix_needs_force(site, files, hotfix):
    site.push(hook())
    site.edit("gate", hook=hotfix)
    assert_needs_force(site.checkout(), files)


def test_a_hotfix_back_to_an_earlier_version_needs_force(site):
    site.push(hook())
    site.push(CHANGED)
    site.edit("gate", hook=prompt())
    assert_needs_force(site, CHANGED)


def test_a_hotfix_that_removed_a_hook_needs_force(site):
    both = agent(hooks={"Stop": [prompt(), command()]})
    site.push(both)
    site.edit("triage", hooks={"Stop": [prompt()]})
    assert_needs_force(site.checkout(), both)


def test_a_hotfix_to_instructions_needs_force_only_where_they_are_sent(site):
    site.push(agent())
    site.edit("triage", instructions="Hotfix.")
    assert site.push(agent(hooks={"Stop": [prompt()]})).status == "stored"
    assert_needs_force(site, agent(hooks={"Stop": [prompt()]}), all_fields=True)


def test_an_edit_that_the_push_keeps_needs_no_force(site):
    site.push(hook())
    site.edit("gate", description="Written in the portal.")
    assert site.checkout().push(CHANGED).status == "stored"


@pytest.mark.parametrize("ours", [[], [command()], [command(), prompt("impact")]])
def test_someone_elses_stop_hook_needs_force_however_long_our_list_is(site, ours):
    site.seed(agent(hooks={"Stop": [prompt()]}))
    assert_needs_force(site, agent(hooks={"Stop": ours}), prune=True)


def test_adding_to_someone_elses_list_needs_no_force(site):
    site.seed(agent(hooks={"Stop": [prompt()]}))
    assert site.push(agent(hooks={"Stop": [command(), prompt()]})).status == "stored"


@pytest.mark.parametrize("project_id", ["", "team-b"])
def test_another_projects_hook_needs_force(site, project_id):
    site.checkout("team-a").push(hook())
    assert_needs_force(site.checkout(project_id), CHANGED)


def test_a_push_that_changes_nothing_tags_what_matches(site):
    site.seed(hook(), agent(hooks={"Stop": [prompt()]}))
    tagged = site.push(hook(), agent(hooks={"Stop": [prompt()]}))
    assert (tagged.status, tagged.wrote) == ("stored", False)
    assert not site.checkout().plan(CHANGED, agent(hooks={"Stop": [command()]})).refusals


def test_tagging_happens_once(site):
    site.push(hook())
    assert not site.checkout().plan(hook()).changes[0].needs_tags


def test_a_failure_to_tag_is_said_and_fails_nothing(site):
    site.seed(hook())
    site.agent.quirks = {"500"}
    pushed = site.push(hook())
    assert (pushed.status, "could not be tagged" in pushed.message) == ("stored", True)


def test_a_service_that_drops_tags_is_no_failure(site):
    site.agent.quirks = {"dropped-tags"}
    assert site.push(hook()).status == site.push(CHANGED).status == "stored"
    site.push(CHANGED)
    assert not site.plan(CHANGED).changes[0].needs_tags
    assert not digest_tags(site.document("gate"))


def test_a_dropped_setting_is_not_taken_for_a_hotfix(site):
    site.agent.quirks = {"dropped-fields"}
    site.push(hook(definition=prompt(failMode="block")), accept_dropped=("failMode",))
    assert site.checkout().push(CHANGED).status == "stored"


def test_tags_in_an_exported_file_are_not_sent(new_site):
    first, second = new_site(), new_site()
    first.checkout("team-a").push(hook())
    second.push(hook() | {"tags": first.document("gate")["tags"]})
    assert {tag.set_id for tag in digest_tags(second.document("gate"))} == {""}
