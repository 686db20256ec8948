import pytest
from playwright.sync_api import expect

from tests.hook_files import VAGUE, hook_set
from tests.model_server import model_server


@pytest.fixture
def fake():
    with model_server() as running:
        yield running


def test_an_admin_saves_checks_and_removes_a_model(fake, page, client):
    def outcome():
        sent = {"files": hook_set(Stop=[VAGUE]), "replies": ["Hello."]}
        return client.post("/api/simulate", json=sent).json()["outcome"]

    page.goto("/settings/model")
    page.get_by_label("Address").fill(fake.url)
    page.get_by_label("Deployment or model").fill("small")
    page.get_by_label("Judges by name").fill("ReasoningFast=quick")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Test the connection").click()
    expect(page.locator("#results")).to_contain_text("quick replied", timeout=30_000)
    page.get_by_role("button", name="Check the judge").click()
    expect(page.locator("#results")).to_contain_text("quick agreed with 12 of 24", timeout=30_000)
    assert outcome() == "passed"
    assert fake.url in client.get("/audit").text

    assert client.post("/settings/model/remove").is_redirect
    assert outcome() == "undecided"


def test_the_environments_key_is_neither_shown_nor_sent_elsewhere(fake, monkeypatch, client):
    with model_server() as typed:
        form = {"url": typed.url, "name": "other"}
        assert client.post("/settings/model", data=form).is_redirect
        for name, value in (fake.environment | {"HOOKWRIGHT_MODEL_KEY": "k-123"}).items():
            monkeypatch.setenv(name, value)
        assert client.post("/settings/model", data=form).status_code == 422
        assert "k-123" not in client.post("/settings/model/check").text
        assert (fake.keys, typed.keys) == (["Bearer k-123"], [])


def test_bad_model_settings_are_refused(client):
    response = client.post("/settings/model", data={"url": "localhost:11434", "name": "small"})
    assert (response.status_code, "https://" in response.text) == (422, True)


def test_an_old_result_does_not_outlast_a_failed_check_or_an_edit(fake, page, client):
    client.post("/settings/model", data={"url": fake.url, "name": "small"})
    page.goto("/settings/model")
    check, results = (
        page.get_by_role("button", name="Test the connection"),
        page.locator("#results"),
    )
    check.click()
    expect(results).to_contain_text("small replied")
    page.get_by_label("Deployment or model").fill("other")
    expect(results).to_be_empty()
    expect(check).to_be_disabled()

    page.reload()
    check.click()
    expect(results).to_contain_text("small replied")
    client.post("/settings/model/remove")
    page.expected_statuses.add(422)
    check.click()
    expect(page.locator(".toast")).to_contain_text("No model is configured")
    expect(results).to_be_empty()
