from playwright.sync_api import expect

from hookwright.builder.draft import Draft
from hookwright.starters import STARTERS
from hookwright.starters.files import starter_files
from hookwright.web.guard_editing import edit_guard
from tests.hook_files import results
from tests.web.workbench import open_workbench, text_of, wait_for_text


def test_the_api_writes_every_starter_as_files_that_lint_clean(client):
    listed = client.get("/api/starters").json()
    assert [starter["key"] for starter in listed] == list(STARTERS)
    files = {}
    for starter in listed:
        defaults = {setting["name"]: setting["default"] for setting in starter["settings"]}
        written = client.post(f"/api/starters/{starter['key']}", json={"settings": defaults})
        assert written.json() == client.post(f"/api/starters/{starter['key']}").json()
        files |= written.json()["files"]
    assert client.post("/api/lint", json={"files": files}).json()["findings"] == []


def test_the_api_names_what_is_wrong(client):
    assert client.post("/api/starters/nothing").status_code == 404
    refused = client.post("/api/starters/change-freeze", json={"settings": {"windows": "soon"}})
    assert (refused.is_client_error, "no freeze window" in refused.text) == (True, True)


def test_a_guard_is_built_tried_and_reopened(page):
    open_workbench(page)
    page.click("#open-add-hook")
    starter = page.locator(".starter", has_text="Deny destructive commands")
    starter.locator("summary").click()
    result = starter.locator(".guard-result")
    starter.get_by_role("textbox", name="Try a command").fill("kubectl scale deploy <b>web</b>")
    expect(result.locator(".badge").last).to_have_text("pass")
    starter.locator("[name=rules]").fill("kubectl scale")
    expect(result).to_contain_text("ruled out kubectl scale")
    starter.locator("[name=windows]").fill("soon")
    expect(result).to_contain_text("'soon' is no freeze window")
    starter.locator("[name=windows]").fill("")
    starter.get_by_role("button").click()
    wait_for_text(page, "source", 'always_stop=["kubectl scale"]')

    page.click("#open-guard")
    dialog = page.locator("#edit-guard")
    expect(dialog.locator("[name=rules]")).to_have_value("kubectl scale")
    dialog.locator("[name=rules]").fill("helm rollback")
    dialog.get_by_role("radiogroup", name="Change").get_by_label("Ask").check()
    dialog.get_by_role("button", name="Apply").click()
    expect(page.locator("#guard-summary")).to_contain_text("change: ask")
    assert 'always_stop=["helm rollback"]' in text_of(page, "source")

    page.locator("#documents").get_by_text("cases.test.yaml").click()
    wait_for_text(page, "source", "helm rollback is denied")
    cases = text_of(page, "source")
    assert ("a change asks" in cases, "kubectl scale" in cases) == (True, False)
    assert "a tool call is audited" in cases


def test_the_cases_of_an_on_demand_guard_switch_it_on(sandbox):
    files = starter_files("deny-destructive", {})
    path = "deny-destructive.yaml"
    files[path] = files[path].replace("activationMode: always", "activationMode: onDemand")
    draft = Draft(files, path)
    for _ in range(2):
        draft = edit_guard(draft, 0, {"destroy": "deny", "rules": "helm rollback"})
    ran = results(draft.files, sandbox)
    assert {result.status for result in ran} == {"passed"}
    assert len(ran) == len({result.case.name for result in ran})
