import json

import pytest
from playwright.sync_api import expect

from hookwright.spec.emit import dump
from tests.hook_files import NEEDS_DONE, VAGUE, bash, hook_set
from tests.model_server import model_server, says
from tests.web.workbench import open_workbench, replace_yaml

REJECTED = {"answer": "4", "expect": {"answer": "rejected"}}


@pytest.fixture
def open_tests(page, client):
    def open_set(files):
        saved = client.post("/api/sets", json={"name": "Guards", "files": files}).json()
        open_workbench(page, f"/sets/{saved['id']}").click("#tab-tests")
        return page.locator("#results")

    return open_set


def press(page, name):
    page.locator("#run-checks").get_by_role("button", name=name, exact=True).click()


def test_an_old_pass_never_stands_for_a_run_that_was_cut_or_refused(page, open_tests):
    results = open_tests(hook_set([REJECTED], Stop=[NEEDS_DONE]))
    press(page, "Run tests")
    expect(results).to_contain_text("1 passed, 0 failed")

    page.expected_statuses.add(503)
    page.route("**/workbench/checks", lambda route: route.fulfill(status=503, body="Too busy."))
    press(page, "Run tests")
    expect(results).to_have_text("No result. Too busy.")
    page.unroute("**/workbench/checks")
    press(page, "Run tests")
    expect(results).to_contain_text("1 passed, 0 failed")

    replace_yaml(page, "hooks: [")
    expect(page.locator("#stale")).to_be_visible()
    press(page, "Run tests")
    expect(results).to_contain_text("No result.")
    expect(results).not_to_contain_text("passed")


def test_a_stream_that_ends_early_gives_no_outcome(page, open_tests):
    results = open_tests(hook_set([REJECTED], Stop=[NEEDS_DONE]))
    press(page, "Run tests")
    expect(results).to_contain_text("1 passed")
    page.route(
        "**/workbench/checks", lambda r: r.fulfill(content_type="text/event-stream", body="")
    )
    press(page, "Run tests")
    expect(results).to_contain_text("no outcome")


def test_a_double_click_runs_once_and_cancel_leaves_no_outcome(page, open_tests):
    results = open_tests(hook_set([REJECTED], Stop=[NEEDS_DONE]))
    check = page.get_by_role("button", name="Check", exact=True)
    check.dblclick(delay=50)
    expect(results).to_contain_text("1 of 1 case passed")
    expect(check).to_be_focused()
    replace_yaml(page, hook_set(Stop=[bash("sleep 25")])["h.yaml"])
    press(page, "Check")
    press(page, "Cancel")
    expect(results).to_contain_text("no outcome")


def test_two_agents_columns_have_different_heads(page, open_tests):
    def agent(name):
        spec = {"instructions": "Help.", "hooks": {"Stop": [NEEDS_DONE]}}
        head = {"api_version": "azuresre.ai/v2", "kind": "ExtendedAgent"}
        return dump(head | {"metadata": {"name": name}, "spec": spec})

    suite = dump({"cases": [REJECTED | {"agent": "one"}]})
    results = open_tests({"one.yaml": agent("one"), "two.yaml": agent("two"), "a.test.yaml": suite})
    press(page, "Run tests")
    expect(results.locator("thead th")).to_have_text(["Case", "one Stop 1", "two Stop 1"])
    expect(results.locator(".notice.warn")).to_contain_text("No case fired: two/Stop/1")


def test_the_model_or_the_person_can_judge(page, open_tests, monkeypatch):
    with model_server() as fake:
        fake.replies = [says('{"ok": true}')]
        for name, value in fake.environment.items():
            monkeypatch.setenv(name, value)
        results = open_tests(hook_set([REJECTED], Stop=[VAGUE]))
        press(page, "Run tests")
        expect(results).to_contain_text("0 passed, 1 failed")

        page.click("#run-checks summary")
        page.select_option("#run-checks [name=judge]", "exact")
        press(page, "Run tests")
        results.get_by_text("Judge it yourself").click()
        results.get_by_role("button", name="The hook rejects this").click()
        expect(results).to_contain_text("1 passed, 0 failed. You gave 1 of the verdicts")
        assert len(fake.requests) == 1


def test_no_hole_found_takes_a_hook_that_tells_inputs_apart(page, open_tests):
    results = open_tests(hook_set(PreToolUse=[bash("if true; then exit 0", matcher="*")]))
    press(page, "Find holes")
    expect(results).to_contain_text("Errors: 1.")
    replace_yaml(page, hook_set(PreToolUse=[bash("echo seen >&2", matcher="Task")])["h.yaml"])
    press(page, "Find holes")
    expect(results).to_contain_text("No hook here objects to anything")


def test_the_gates_finding_opens_its_line(page, open_tests):
    results = open_tests(hook_set(Stop=[NEEDS_DONE]))
    press(page, "Check")
    expect(results.locator(".notice.bad")).to_contain_text("Failed")
    results.locator(".check-finding", has_text="never-fired").get_by_role("button").click()
    expect(page.locator("#source .cm-content")).to_be_focused()


def test_a_cell_of_the_heat_map_opens_and_becomes_cases(page, open_tests):
    policy = {"allow": [], "ask": [], "deny": ["bash(helm *)"]}
    results = open_tests({"tool-permissions.json": json.dumps(policy)})
    page.click("#run-checks summary")
    page.fill("#run-checks [name=namespace]", "<b>shop</b>")
    press(page, "Coverage")
    expect(results).to_contain_text("nothing guards")
    results.get_by_title("helm, destroy:").click()
    expect(page.locator("#detail")).to_contain_text("<b>shop</b>")
    page.get_by_role("button", name="Keep as cases that expect “denied”").click()
    expect(page.locator(".toast")).to_have_text("Added to the test cases")
    page.keyboard.press("Escape")
    press(page, "Run tests")
    expect(results.locator(".notice.good")).to_contain_text("passed, 0 failed")
