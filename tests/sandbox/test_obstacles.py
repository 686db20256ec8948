import json
import socket
import sys

import pytest

from hookwright.sandbox import Sandbox, machine
from tests.support import need_program

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="tests the limits of Linux")

FORKS = """
    import os, time
    for _ in range({}):
        if not os.fork():
            {}; time.sleep(10); os._exit(0)
    time.sleep(10)
"""


@on_linux
@pytest.mark.parametrize(
    ("language", "source", "cause"),
    [
        ("python", "while True: print('x' * 9999)", "MB of output"),
        ("bash", "yes >&2", "MB of output"),
        ("python", "bytearray(600 * 2**20)", "MB of memory"),
        ("python", FORKS.format(3, "held = b'x' * 200 * 2**20"), "MB of memory"),
        ("python", FORKS.format(300, "pass"), "64 processes"),
        ("bash", "for _ in {1..80}; do sleep 10 & done; wait", "64 processes"),
        ("python", "open('big', 'wb').write(bytes(20 * 2**20))", "file of more than"),
        ("bash", "head -c 20M /dev/zero > big; true", "file of more than"),
        ("bash", "for n in {1..6}; do head -c 15M /dev/zero > $n; done; sleep 10", "scratch"),
        ("bash", "touch {1..1100}; sleep 10", "scratch"),
        ("python", "import os; [os.pipe() for _ in range(200)]", "files open"),
    ],
)
def test_a_limit_stops_the_script_and_is_named(run, language, source, cause):
    result = run(source, language)
    assert cause in result.obstacle
    assert not result.timed_out
    assert run("print('next')").stdout == "next\n"


@on_linux
def test_the_kernel_caps_processes_between_two_looks(run, monkeypatch):
    monkeypatch.setattr("hookwright.sandbox.usage.excess", lambda *_: None)
    result = run(FORKS.format(300, "pass"))
    assert "BlockingIOError" in result.stderr
    assert "processes" in result.obstacle


def test_a_time_out_is_the_scripts_own_and_keeps_its_output(run):
    result = run("echo so far; sleep 30", "bash", timeout=0.5)
    assert (result.timed_out, result.exit_code, result.obstacle) == (True, None, None)
    assert result.stdout == "so far\n"


@pytest.mark.parametrize(
    ("language", "source", "cause"),
    [
        ("python", "import pandas", "`pandas`"),
        ("python", "import pytest", "`pytest`"),
        ("python", "try: import yaml\nexcept ImportError as e: exit(f'Oh: {e}')", "`yaml`"),
        ("bash", "python3 -c 'import pytest'; exit 0", "`pytest`"),
        ("bash", "no-such-tool; echo '{}'", "`no-such-tool`"),
        ("bash", "x=$(no-such-tool 2>/dev/null) || true", "`no-such-tool`"),
        ("python", "import subprocess; subprocess.run(['no-such-tool'])", "`no-such-tool`"),
        ("python", "import os; os.system('no-such-tool')", "`no-such-tool`"),
        ("python", "open('/no/such/audit.log', 'a')", "/no/such/audit.log"),
        ("bash", "echo x >> /no/such/audit.log", "/no/such/audit.log"),
    ],
)
def test_what_this_machine_lacks_is_named(run, language, source, cause):
    assert cause in run(source, language).obstacle


def test_a_script_that_works_around_a_missing_jq_gives_no_answer(run, monkeypatch):
    programs = {name: path for name, path in machine.programs().items() if name != "jq"}
    monkeypatch.setattr(machine, "programs", lambda: programs)
    with Sandbox() as bare:
        assert "`jq`" in run("command -v jq > /dev/null || exit 0", "bash", on=bare).obstacle


def test_a_silent_curl_that_cannot_connect_is_an_obstacle(run):
    need_program("curl")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run(f"curl -s http://127.0.0.1:{listener.getsockname()[1]}", "bash")
    assert "no network" in result.obstacle


def test_a_failure_that_our_walls_caused_is_an_obstacle(run, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        for language, source in [
            ("python", f"open('{tmp_path}/log', 'w')"),
            ("bash", f"echo x > {tmp_path}/log"),
            ("bash", f"ls {tmp_path}"),
            ("bash", f"echo x > /dev/tcp/127.0.0.1/{port}"),
            ("python", f"import urllib.request as r; r.urlopen('http://127.0.0.1:{port}')"),
        ]:
            assert "refused" in run(source, language).obstacle


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "{}['key']"),
        ("python", "print("),
        ("python", "open('settings.json')"),
        ("python", "import json.nothing"),
        ("python", "from json import nothing"),
        ("python", "try: import pandas\nexcept ImportError: pass"),
        ("python", "import socket\ntry: socket.socket()\nexcept OSError: pass"),
        ("python", "raise PermissionError('not in production')"),
        ("bash", "exit 1"),
        ("bash", "if then"),
        ("bash", "cat nothing"),
        ("bash", "command -v no-such-tool || exit 2"),
        ("bash", "echo 'Blocked: sudo: Permission denied' >&2; exit 2"),
        ("bash", 'tool=sudo; echo "Blocked: $tool: Permission denied" >&2; exit 2'),
    ],
)
def test_a_scripts_own_failure_is_no_obstacle(run, language, source):
    assert run(source, language).obstacle is None


@pytest.mark.parametrize(
    "result",
    [
        "bash: kubectl: command not found",
        "rm: cannot remove '/etc': Permission denied",
        "Traceback:\nModuleNotFoundError: No module named 'flask'\nMemoryError",
        'open "ação": Too many open files',
    ],
)
def test_a_script_may_log_the_errors_in_its_input(run, result):
    source = "import json, sys; print('audit:', json.load(sys.stdin), file=sys.stderr); exit(2)"
    assert run(source, stdin=json.dumps(result)).obstacle is None


@on_linux
def test_without_landlock_nothing_runs_unless_asked(run, monkeypatch, tmp_path):
    monkeypatch.setattr("hookwright.sandbox.warm.linux.landlock_version", lambda: 0)
    monkeypatch.setattr("hookwright.sandbox.pool.confinement", machine.confinement.__wrapped__)
    result = run(f"touch {tmp_path}/ran", "bash")
    assert result.exit_code is None
    assert all(remedy in result.obstacle for remedy in ("WSL 2", "newer kernel", "--unconfined"))
    with Sandbox(unconfined=True) as trusting:
        assert run("echo ran", "bash", on=trusting).stdout == "ran\n"


@on_linux
def test_a_worker_that_cannot_raise_its_walls_runs_nothing(run, monkeypatch):
    machine.confinement()
    monkeypatch.setattr("hookwright.sandbox.syscalls.program", lambda version: b"\xff" * 8)
    with Sandbox() as broken:
        result = run("print('ran')", on=broken)
    assert (result.stdout, result.exit_code) == ("", None)
    assert "could not start" in result.obstacle
