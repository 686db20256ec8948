"""The real processes of a native run end with it."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event, Timer

import psutil
import pytest

from hookwright.sandbox import Cancelled
from tests.sandbox.processes import is_gone
from tests.support import wait_until

pytestmark = pytest.mark.only_on("native")

WORKER = "import os; print(os.getppid())"
ORPHAN = "(sleep 60 & echo $! > pid; cat pid); "


def orphan_beside(attachment):
    file = Path(attachment).with_name("scratch") / "pid"
    return wait_until(lambda: file.exists() and file.read_text())


@pytest.fixture
def sleeping(run):
    """Starts a long run in a thread, and gives its future and a process that it started."""
    with ThreadPoolExecutor() as threads:

        def start(**options):
            paths = []
            note = lambda path: paths.append(path) or ""  # noqa: E731
            future = threads.submit(run, ORPHAN + "sleep 60", "bash", stdin=note, **options)
            return future, orphan_beside(wait_until(lambda: paths)[0])

        yield start


@pytest.mark.parametrize("ending", ["exit", "sleep 60"])
def test_no_process_outlives_its_run(run, ending):
    orphan = run(ORPHAN + ending, "bash", timeout=1).stdout
    wait_until(lambda: is_gone(orphan), 5)


@pytest.mark.parametrize("litter", ["touch file", "mkdir -p a/b; touch a/b/c; umask 777; mkdir d"])
def test_no_file_outlives_its_run(run, litter):
    result = run(f"{litter} # secret", "bash", stdin=lambda path: path, attachment="secret")
    folder = Path(result.stdin).parent
    assert result.exit_code == 0
    assert not list(folder.glob("scratch/*"))
    assert not any(b"secret" in file.read_bytes() for file in folder.glob("*") if file.is_file())


def test_nothing_outlives_a_killed_owner(engine):
    owner = f"""if True:
        from hookwright.sandbox import Sandbox, Script
        show = lambda path: print(path, flush=True) or ""
        Sandbox().run(Script("{ORPHAN}sleep 60", "bash"), stdin=show, attachment="", timeout=60)
    """
    with subprocess.Popen(
        [sys.executable, "-c", owner], stdout=subprocess.PIPE, text=True
    ) as child:
        attachment = child.stdout.readline().strip()
        orphan = orphan_beside(attachment)
        family = [process.pid for process in psutil.Process(child.pid).children(recursive=True)]
        child.kill()
    wait_until(lambda: all(map(is_gone, [orphan, *family])), 5)
    assert not Path(attachment).parent.exists()


def test_cancelling_ends_a_run_and_a_wait_for_a_worker(run, new_sandbox, sleeping):
    running, waiting = Event(), Event()
    with new_sandbox(workers=1) as single:
        future, orphan = sleeping(on=single, cancel=running)
        Timer(0.1, waiting.set).start()
        with pytest.raises(Cancelled):
            run("", on=single, cancel=waiting)
        assert not future.done()
        running.set()
        assert isinstance(future.exception(5), Cancelled)
        wait_until(lambda: is_gone(orphan), 5)
        assert run("print(1)", on=single).stdout == "1\n"


def test_a_sleeper_holds_up_nobody_and_closing_ends_it(run, new_sandbox, sleeping):
    with new_sandbox() as shared:
        future, orphan = sleeping(on=shared)
        idle = run(WORKER, on=shared, stdin=lambda path: path)
        assert not future.done()
    assert isinstance(future.exception(5), Cancelled)
    wait_until(lambda: is_gone(orphan) and is_gone(idle.stdout), 5)
    assert not Path(idle.stdin).parent.exists()


class TestWarmWorkers:
    def test_one_that_dies_is_replaced(self, run, new_sandbox, sleeping):
        with new_sandbox(workers=1) as single:
            first = run(WORKER, on=single).stdout
            assert run(WORKER, on=single).stdout == first
            psutil.Process(int(first)).kill()
            wait_until(lambda: is_gone(first))
            second = run(WORKER, on=single).stdout
            future, orphan = sleeping(on=single)
            psutil.Process(int(second)).kill()
            assert "died" in future.result(5).obstacle
            wait_until(lambda: is_gone(orphan), 5)

    def test_extras_retire(self, run, new_sandbox, monkeypatch):
        with new_sandbox() as shared, ThreadPoolExecutor() as threads:
            slow = WORKER + "; import time; time.sleep(0.3)"
            pids = set(threads.map(lambda _: run(slow, on=shared).stdout, range(2)))
            monkeypatch.setattr("hookwright.sandbox.pool._IDLE_SECONDS", 0)
            run("", on=shared)
            assert sorted(map(is_gone, pids)) == [False, True]

    def test_one_stays_small_and_never_holds_what_it_ran(self, run, new_sandbox):
        with new_sandbox(workers=1) as single:
            secret = "hunter2-" * 4
            source = f"{WORKER}; import sys; sys.exit(input() + '{secret}')"
            pid = int(run(source, on=single, stdin=secret, attachment=secret).stdout)
            worker = psutil.Process(pid)
            assert worker.memory_info().rss < 45 * 2**20
            regions = [m.addr for m in worker.memory_maps(grouped=False) if "w" in m.perms]
            with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
                held = b""
                for start, end in ([int(n, 16) for n in region.split("-")] for region in regions):
                    memory.seek(start)
                    held += memory.read(end - start)
        assert b"transcript.txt" in held
        assert secret.encode() not in held
