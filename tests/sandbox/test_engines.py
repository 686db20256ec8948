"""Which engine is chosen, and that both give a script the same answer."""

import json
import sys
from pathlib import Path

import pytest

from hookwright.errors import HookwrightError
from hookwright.sandbox import Sandbox, Script, confinement
from hookwright.sandbox.native import machine

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs the native engine")

BASH_IDIOMS = Path(__file__).with_name("bash_idioms.txt").read_text("utf-8").splitlines()
CONTEXT = {
    "tool_name": "RunInTerminal",
    "tool_input": {"command": "rm -rf /data"},
    "tags": ["a", "b"],
    "count": 3,
    "ratio": 1.5,
    "ok": False,
    "text": "Look  ação 42\nfoo",
}


def run_on(sandbox, source, language="bash"):
    stdin = json.dumps(CONTEXT, ensure_ascii=False)
    return sandbox.run(Script(source, language), stdin=lambda _: stdin, attachment="", timeout=20)


@pytest.fixture
def without_landlock(monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setattr("hookwright.sandbox.warm.linux.landlock_version", lambda: 0)
    monkeypatch.setattr(machine, "native_confinement", machine.native_confinement.__wrapped__)


def test_the_setting_chooses_the_engine_and_each_run_names_it(engine, monkeypatch):
    monkeypatch.setenv("HOOKWRIGHT_SANDBOX", engine)
    with Sandbox() as sandbox:
        assert run_on(sandbox, "true").engine == engine
    assert "confined by" in confinement().detail


def test_a_misspelt_engine_is_refused(monkeypatch):
    monkeypatch.setenv("HOOKWRIGHT_SANDBOX", "wasm")
    with pytest.raises(HookwrightError, match="native or portable"):
        Sandbox()


@on_linux
def test_the_native_engine_is_the_default_where_it_works():
    assert confinement().engine == "native"


def test_the_portable_engine_is_the_default_elsewhere(without_landlock):
    with Sandbox() as sandbox:
        result = run_on(sandbox, "echo ran")
    assert (result.stdout, result.engine) == ("ran\n", "portable")


@on_linux
def test_with_neither_engine_nothing_runs_unless_asked(without_landlock, monkeypatch):
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    with Sandbox() as sandbox:
        result = run_on(sandbox, "echo ran")
    assert (result.stdout, result.exit_code) == ("", None)
    assert all(way in result.obstacle for way in ("[portable]", "newer kernel", "--unconfined"))
    with Sandbox(unconfined=True) as trusting:
        assert run_on(trusting, "echo ran").stdout == "ran\n"


@on_linux
@pytest.mark.parametrize("source", BASH_IDIOMS, ids=range(1, len(BASH_IDIOMS) + 1))
def test_both_engines_agree_on_what_bash_hooks_do(sandboxes, source):
    native, portable = (run_on(sandbox, source) for sandbox in sandboxes.values())
    assert (native.obstacle, portable.obstacle) == (None, None)
    assert (portable.stdout, portable.exit_code) == (native.stdout, native.exit_code)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"digits='^\d+$'; [[ 42 =~ $digits ]]", r"`\d` with `=~`"),
        ("[[ DROP =~ (?i)drop ]]", "`(?` with `=~`"),
        ("log info started; exit 0", "the program `log`"),
        ("timeout 5 kubectl get pods > /dev/null 2>&1; exit 0", "the program `kubectl`"),
        ("perl -e 'print 1' &> /dev/null || true", "the program `perl`"),
        ("seq 500000 2> /dev/null | wc -l", "truncated"),
        ("python3 -X dev -c pass", "`python3 -X`"),
        ("TZ=Asia/Tokyo python3 -c 'import time; time.ctime()'", "time zone"),
        ("python3 -c 'import os; os.fork()' 2> /dev/null; true", "`os.fork`"),
        ("python3 -c 'import json; json.loads(\"[\" * 10**6)'", "portable sandbox"),
    ],
)
def test_what_the_portable_bash_would_get_wrong_is_an_obstacle(sandboxes, source, cause):
    assert cause in run_on(sandboxes["portable"], source).obstacle


def test_a_job_that_the_portable_bash_waits_for_is_no_time_out_of_the_scripts(sandboxes):
    script = Script("sleep 30 & echo done", "bash")
    result = sandboxes["portable"].run(script, stdin=str, attachment="", timeout=1)
    assert not result.timed_out
    assert "jobs" in result.obstacle
