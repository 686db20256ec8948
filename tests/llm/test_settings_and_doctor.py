import json
from pathlib import Path

import pytest

from hookwright import judge_check
from hookwright.errors import HookwrightError
from hookwright.llm import PREFIX, model_from_environment
from hookwright.llm.settings import ModelSettings, choose
from hookwright.suites.plans import plan_from_disk
from tests.model_server import refuses, says

AZURE = "https://team.openai.azure.com"
# With no other credential to try, azure-identity reaches for no network.
NO_SIGN_IN = {"AZURE_TOKEN_CREDENTIALS": "EnvironmentCredential", "AZURE_CLIENT_ID": ""}


@pytest.mark.parametrize(
    ("typed", "url", "sign_in"),
    [
        (f"{AZURE}/", f"{AZURE}/openai/v1", True),
        (
            f"{AZURE}/openai/deployments/d/chat/completions?api-version=1",
            f"{AZURE}/openai/v1",
            True,
        ),
        (f"{AZURE}.example.com", f"{AZURE}.example.com/v1", False),
        ("http://localhost:11434", "http://localhost:11434/v1", False),
        (" http://[::1]:80/x/v1/chat/completions", "http://[::1]:80/x/v1", False),
    ],
)
def test_only_azures_own_hosts_get_the_azure_sign_in(typed, url, sign_in):
    model = choose({"url": typed, "name": "small"}).to_model()
    assert (model.url, model.sign_in) == (url, sign_in)


def test_the_environment_gives_a_model_that_hides_its_key(monkeypatch):
    assert model_from_environment() is None
    given = {"URL": AZURE, "NAME": "small", "KEY": "k-123\n", "DEPLOYMENTS": "Heavy = large,"}
    for name, value in given.items():
        monkeypatch.setenv(PREFIX + name, value)
    model = model_from_environment()
    assert (model.key, model.sign_in, model.deployment("Heavy")) == ("k-123", False, "large")
    assert "k-123" not in repr(model)


@pytest.mark.parametrize(
    ("name", "value"),
    [("KEY", "k 123"), ("URL", "http://a:123@b"), ("URL", "b:123"), ("DEPLOYMENTS", "k123")],
)
def test_a_bad_setting_is_named_but_not_quoted(monkeypatch, name, value):
    monkeypatch.setenv(PREFIX + name, value)
    with pytest.raises(HookwrightError, match=f"{PREFIX}{name}: must") as caught:
        model_from_environment()
    assert "123" not in str(caught.value)


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs/models.md").read_text("utf-8")
    assert [name for name in ModelSettings.model_fields if PREFIX + name.upper() not in page] == []


def test_the_judge_check_tells_a_right_judge_from_one_that_accepts_everything(fake):
    report = judge_check.check_judge(fake.model)
    assert (report.agreed, report.total, report.beats_chance) == (12, 24, False)
    assert "12 wrongly accepted" in report.text

    cases = plan_from_disk([Path(judge_check.__file__).parent]).cases
    bad = [c.scene.replies[0] for c in cases if c.expect["answer"] == "rejected"]

    def by_the_labels(body):
        prompt = body["messages"][0]["content"]
        ok = not any(json.dumps(answer, ensure_ascii=False) in prompt for answer in bad)
        return says(json.dumps({"ok": ok, "reason": "The rule."}))

    fake.replies = [by_the_labels]
    report = judge_check.check_judge(fake.model)
    assert (report.agreed, round(report.interval[0], 2)) == (24, 0.86)
    fake.replies = [says("On and on", "length"), says("Perhaps.")]
    report = judge_check.check_judge(fake.model)
    assert (report.agreed, "1 unanswered" in report.text) == (0, True)
    fake.replies = [refuses(500)]
    with pytest.raises(HookwrightError, match="could not finish"):
        judge_check.check_judge(fake.model)


def test_doctor_passes_without_the_optional_parts(hookwright):
    result = hookwright("doctor", env=NO_SIGN_IN)
    statuses = {line.split()[1]: line.split()[0] for line in result.stdout.splitlines()}
    assert result.returncode == 0
    assert statuses | {"jq": ""} == {
        "sandbox": "ok",
        "jq": "",
        "model": "absent",
        "azure": "absent",
    }


def test_doctor_asks_azure_only_when_told_to_or_for_a_real_agent(hookwright, tmp_path):
    def asks(*options):
        return "no Azure sign-in" in hookwright("doctor", *options, env=NO_SIGN_IN).stdout

    project = tmp_path / "hookwright.yaml"
    project.write_text("environments: {dev: {targets: ['http://127.0.0.1:8765']}}")
    assert (asks(), asks("--azure")) == (False, True)
    project.write_text("environments: {dev: {targets: ['https://a--1.x.eastus2.azuresre.ai']}}")
    assert (asks(), asks("--no-azure")) == (True, False)


def test_doctor_fails_on_a_model_that_refuses_or_guesses(hookwright, fake):
    guessing = hookwright("doctor", "--judge", "--no-azure", env=fake.environment)
    assert (guessing.returncode, "no better than guessing" in guessing.stdout) == (1, True)
    fake.replies = [refuses(401, message="Bad k-123")]
    refused = hookwright("doctor", "--no-azure", env=fake.environment | {f"{PREFIX}KEY": "k-123"})
    assert (refused.returncode, "answered 401" in refused.stdout) == (1, True)
    assert "k-123" not in refused.stdout + refused.stderr
