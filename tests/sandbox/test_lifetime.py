"""Nothing of a run outlives it, however it ends."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import psutil
import pytest

from hookwright.sandbox import Cancelled
from tests.sandbox.processes import is_gone
from tests.support import wait_until

MARK = "open('started', 'w').close()\n"
ENDLESS = [MARK + "import time; time.sleep(60)", MARK + "while True: pass"]


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """Where new workers keep their folders."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path


def has_started(temporary):
    return wait_until(lambda: list(temporary.glob("*/scratch/started")), 120)


def processes_naming(folder):
    """The test's own workers, and what they started."""
    family = psutil.Process().children(recursive=True)
    commands = {each: each.as_dict(["cmdline"])["cmdline"] or [] for each in family}
    return [each for each, words in commands.items() if folder.name in " ".join(words)]


@pytest.mark.parametrize("source", ENDLESS)
def test_cancelling_leaves_no_process_and_no_file(run, new_sandbox, temporary, source):
    cancel = Event()
    with new_sandbox() as sandbox, ThreadPoolExecutor() as threads:
        future = threads.submit(run, source, on=sandbox, cancel=cancel)
        has_started(temporary)
        processes = processes_naming(temporary)
        cancel.set()
        assert isinstance(future.exception(20), Cancelled)
        assert processes
        wait_until(lambda: all(is_gone(process.pid) for process in processes), 20)
        assert not os.listdir(temporary)
        assert run("print(1)", on=sandbox).stdout == "1\n"


@pytest.mark.parametrize(
    ("language", "source"),
    [("python", "while True: pass"), ("bash", "while :; do :; done"), ("bash", "sleep 30")],
)
def test_a_run_that_never_ends_times_out(run, language, source):
    result = run(source, language, timeout=0.3)
    assert (result.timed_out, result.obstacle) == (True, None)


def test_an_idle_worker_keeps_no_file_of_its_last_run(run, new_sandbox, temporary):
    with new_sandbox() as sandbox:
        source = "open('note', 'w').write('hunter2')"
        assert run(source, on=sandbox, stdin="hunter2", attachment="hunter2").exit_code == 0
        files = [path for path in temporary.rglob("*") if path.is_file() and not path.is_symlink()]
        assert files
        assert not [path for path in files if b"hunter2" in path.read_bytes()]


def test_a_killed_owner_leaves_no_process_and_no_file(engine, temporary):
    owner = f"""if True:
        import tempfile
        from hookwright.sandbox import Sandbox, Script
        tempfile.tempdir = {str(temporary)!r}
        script = Script({ENDLESS[1]!r}, "python")
        Sandbox(engine={engine!r}).run(script, stdin=str, attachment="", timeout=60)
    """
    with subprocess.Popen([sys.executable, "-c", owner]) as child:
        has_started(temporary)
        family = psutil.Process(child.pid).children(recursive=True)
        child.kill()
    wait_until(lambda: all(is_gone(process.pid) for process in family), 20)
    wait_until(lambda: not list(temporary.glob("*/scratch/started")), 20)


def test_a_worker_that_dies_is_named_and_replaced(run, new_sandbox, temporary):
    with new_sandbox(workers=1) as single, ThreadPoolExecutor() as threads:
        future = threads.submit(run, ENDLESS[0], on=single)
        has_started(temporary)
        next(each for each in processes_naming(temporary) if "python" in each.name()).kill()
        assert "died" in future.result(20).obstacle
        assert run("print(1)", on=single).stdout == "1\n"


def test_many_threads_each_get_their_own_answer(run, new_sandbox):
    def echo(number):
        return run("print(input())", on=few, stdin=f"{number}").stdout

    with new_sandbox(workers=3) as few, ThreadPoolExecutor(8) as threads:
        assert list(threads.map(echo, range(200))) == [f"{number}\n" for number in range(200)]
