import json
import shutil

import pytest

from hookwright.effects.guard_script import repeated_denies
from hookwright.spec.disk import load
from hookwright.starters import STARTERS
from hookwright.starters.files import starter_files
from tests.starters.test_starters import EXAMPLE

NEEDS_A_MODEL = "root-cause-evidence"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_with_no_starter_it_lists_them(hookwright):
    listed = hookwright("new")
    assert listed.returncode == 0
    assert [line.split()[0] for line in listed.stdout.splitlines()] == list(STARTERS)


def test_it_writes_the_hook_its_module_and_its_cases(hookwright, tmp_path):
    rules = ["--set", "rules=./wipe.sh", "--set", "rules=kubectl get secrets"]
    assert hookwright("new", "deny-destructive", *rules, "--to", "a/b").returncode == 0
    assert names_in(tmp_path / "a/b") == [
        "command_guard.py",
        "deny-destructive.test.yaml",
        "deny-destructive.yaml",
    ]
    report = json.loads(hookwright("test", "a", "--format", "json").stdout)
    assert report["failed"] == 0
    assert {"./wipe.sh is denied", "kubectl get secrets is denied"} < {
        case["name"] for case in report["cases"]
    }


def test_it_overwrites_nothing(hookwright, tmp_path):
    (tmp_path / "command_guard.py").write_text("# mine\n")
    (tmp_path / "change-freeze.test.yaml").write_text("# mine\n")
    refused = hookwright("new", "change-freeze", "--to", ".")
    assert (refused.returncode, "already exists" in refused.stderr) == (2, True)
    assert names_in(tmp_path) == ["change-freeze.test.yaml", "command_guard.py"]
    assert "Kept your command_guard.py" in hookwright("new", "ask-production", "--to", ".").stderr
    assert (tmp_path / "command_guard.py").read_text() == "# mine\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["deny", "--to", "a"], "No starter is named 'deny'"),
        (["audit", "--set", "lable=x", "--to", "a"], "no setting 'lable'. It takes label"),
        (["audit", "--set", "label", "--to", "a"], "NAME=VALUE"),
        (["audit"], "--to"),
    ],
)
def test_bad_usage_is_named_and_writes_nothing(hookwright, tmp_path, arguments, message):
    refused = hookwright("new", *arguments)
    assert (refused.returncode, message in refused.stderr, names_in(tmp_path)) == (2, True, [])


def test_a_guard_repeats_the_denies_of_the_policy_in_its_folder(hookwright, tmp_path):
    policy = {"allow": [], "ask": [], "deny": ["bash(az * delete *)"]}
    (tmp_path / "tool-permissions.json").write_text(json.dumps(policy))
    hookwright("new", "ask-production", "--to", ".")
    (hook,) = load([tmp_path]).hooks
    assert repeated_denies(hook.own_text) == policy["deny"]
    checked = hookwright("check", ".")
    assert checked.returncode == 0, checked.stdout


def test_every_starter_that_needs_no_model_passes_the_gate(hookwright, tmp_path):
    for key in STARTERS.keys() - {NEEDS_A_MODEL}:
        for name, text in starter_files(key, {}).items():
            (tmp_path / name).write_text(text, "utf-8")
    checked = hookwright("check", ".")
    assert checked.returncode == 0, checked.stdout


def test_the_example_passes_the_gate(hookwright, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "example")
    checked = hookwright("check", "example")
    assert checked.returncode == 0, checked.stdout
