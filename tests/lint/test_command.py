import codecs
import json
import subprocess
import zipfile

import pytest

from hookwright.lint import RULES, lint
from hookwright.spec.hook_set import read_hook_set
from tests.lint.cases import bash, python

ERROR, WARNING = RULES["empty-matcher"].bad, RULES["unknown-key"].bad


@pytest.mark.parametrize(
    ("text", "named", "in_folder"),
    [(WARNING, 0, 0), (ERROR, 1, 1), (RULES["invented-schema"].bad, 1, 1),
     (RULES["unreadable-file"].bad, 2, 1), ("replicas: 3\n", 2, 0)],
)  # fmt: skip
def test_the_exit_code_tells_errors_from_unreadable_input(
    hookwright, tmp_path, text, named, in_folder
):
    (tmp_path / "hook.yaml").write_text(text)
    result = hookwright("lint", "hook.yaml")
    assert result.returncode == named
    assert ("hookwright: hook.yaml:" in result.stderr) == (named == 2)
    assert hookwright("lint", ".").returncode == in_folder


def test_an_empty_folder_is_named_and_a_missing_one_is_refused(hookwright):
    result = hookwright("lint", ".", "--format", "json")
    assert json.loads(result.stdout) == {"findings": []}
    assert "No hook file was found" in result.stderr
    assert hookwright("lint", "absent").returncode == 2


def test_each_format_carries_the_finding(hookwright, tmp_path):
    (tmp_path / "a, b.yaml").write_text(ERROR)

    def output(format):
        return hookwright("lint", ".", "--format", format).stdout

    [finding] = json.loads(output("json"))["findings"]
    assert finding.items() >= {"rule": "empty-matcher", "path": "a, b.yaml", "line": 3}.items()
    assert output("text").startswith(f"a, b.yaml:3:7: error: {finding['message']}")
    assert output("github").startswith(
        "::error file=a%2C b.yaml,line=3,col=7,title=empty-matcher::"
    )
    [result] = json.loads(output("sarif"))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.yaml"},
        "region": {"startLine": 3, "startColumn": 7},
    }


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n", 1).encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: codecs.BOM_UTF16_BE + text.replace("\n", "\r\n").encode("utf-16-be"),
    ],
    ids=["mixed line ends", "UTF-8 with a mark", "UTF-16"],
)
def test_fix_changes_the_slip_and_nothing_else_about_the_file(hookwright, tmp_path, saved):
    file, text = tmp_path / "hook.yaml", f"# Café\n{WARNING}"
    file.write_bytes(saved(text))
    file.chmod(0o640)
    assert hookwright("lint", "hook.yaml", "--unsafe-fixes").stdout == ""
    assert file.read_bytes() == saved(text.replace("timout", "timeout"))
    assert file.stat().st_mode & 0o777 == 0o640
    assert list(tmp_path.iterdir()) == [file]


def test_no_script_is_run_and_the_users_linter_settings_are_not_read(hookwright, tmp_path):
    (tmp_path / "a.yaml").write_text(bash(f'touch {tmp_path}/ran\nif [ "$HOME"=a ]; then :; fi'))
    (tmp_path / "b.yaml").write_text(python(f"open({str(tmp_path / 'ran')!r}, 'w').write(missing)"))
    (tmp_path / "ruff.toml").write_text("lint.per-file-ignores = {'*' = ['F821']}")
    (tmp_path / ".shellcheckrc").write_text("disable=all")
    env = {"SHELLCHECK_OPTS": "-e SC2077", "TMPDIR": str(tmp_path), "RUFF_OUTPUT_FILE": "out"}
    found = json.loads(hookwright("lint", ".", "--format", "json", env=env).stdout)["findings"]
    assert {"ruff", "shellcheck"} <= {finding["rule"] for finding in found}
    assert not (tmp_path / "ran").exists()


def test_each_outside_linter_starts_once_and_only_when_needed(monkeypatch):
    started, run = [], subprocess.run
    monkeypatch.setattr(subprocess, "run", lambda line, **k: started.append(line) or run(line, **k))
    files = {f"{n}/a.yaml": python(f"print(missing{n}, file=sys.stderr)") for n in range(30)}
    assert lint(read_hook_set(files), thorough=False) == started == []
    found = lint(read_hook_set(files))
    assert len(started) == 1
    assert [f"`missing{f.path.split('/')[0]}`" in f.message for f in found] == [True] * 30
    lint(read_hook_set(files | {f"{n}/b.yaml": bash(f"sleep 0.{n}") for n in range(30)}))
    assert len(started) == 3


def test_a_fix_that_can_change_a_verdict_waits_for_unsafe_fixes(hookwright, tmp_path):
    file = tmp_path / "audit.yaml"
    text = bash("test -d /audit || { echo 'no audit volume, skipping' >&2; exit 1; }", "PreToolUse")
    file.write_text(text.replace("eventType", "event_type"))
    result = hookwright("lint", ".", "--fix")
    assert file.read_text() == text
    assert "unsafe fix: Exit with 2" in result.stdout and "--unsafe-fixes mends 1" in result.stderr
    hookwright("lint", ".", "--fix", "--unsafe-fixes")
    assert file.read_text() == text.replace("exit 1", "exit 2")


def test_fix_refuses_a_zip_and_says_what_to_do(hookwright, tmp_path):
    with zipfile.ZipFile(tmp_path / "hooks.zip", "w") as archive:
        archive.writestr("hook.yaml", RULES["wire-spelling"].bad)
    result = hookwright("lint", "hooks.zip", "--fix")
    assert result.returncode == 2 and "Unzip hooks.zip" in result.stderr


def test_a_file_that_cannot_be_written_does_not_hold_up_the_others(hookwright, tmp_path):
    rule = RULES["wire-spelling"]
    for name in ("a.yaml", "b.yaml"):
        (tmp_path / name).write_text(rule.bad)
    (tmp_path / "a.yaml").chmod(0o444)
    result = hookwright("lint", ".", "--fix")
    assert result.returncode == 2 and "read-only" in result.stderr
    assert [(tmp_path / name).read_text() for name in ("a.yaml", "b.yaml")] == [rule.bad, rule.good]


def test_what_was_skipped_is_reported_and_the_rest_is_linted(hookwright, tmp_path):
    (tmp_path / "gone.yaml").symlink_to("nowhere.yaml")
    (tmp_path / "hook.yaml").write_text(ERROR)
    found = json.loads(hookwright("lint", ".", "--format", "json").stdout)["findings"]
    assert [(each["path"], each["rule"]) for each in found] == [
        ("gone.yaml", "unreadable-file"),
        ("hook.yaml", "empty-matcher"),
    ]


def test_each_project_in_a_folder_is_linted_with_its_own_values(hookwright, tmp_path):
    rule = RULES["missing-value"]
    for folder, files in (("a", rule.bad), ("b", rule.good)):
        (tmp_path / folder).mkdir()
        for name, text in files.items():
            (tmp_path / folder / name).write_text(text)
    result = hookwright("lint", ".")
    assert result.returncode == 1
    assert result.stdout.startswith("a/hook.yaml:4:34: error: `team` has no value in prod.")
    assert len(result.stdout.splitlines()) == 1
    assert hookwright("lint", "a", "--env", "dev").returncode == 0
    assert hookwright("lint", "a", "--env", "qa").returncode == 2
