"""The portable engine's interpreter is built on the user's machine, which can go wrong."""

import subprocess
import sys

import pytest

from hookwright.sandbox import Sandbox, Script
from hookwright.sandbox.portable import children, image
from tests.support import wait_until


@pytest.fixture
def builds(tmp_path, monkeypatch):
    """An empty cache, and a stand-in for the compilers that runs the code in `builds.code`."""

    def start(*_, stderr):
        start.processes.append(subprocess.Popen([sys.executable, "-c", start.code], stderr=stderr))
        return start.processes[-1]

    start.processes = []
    monkeypatch.setattr(image, "user_cache_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(children, "start", start)
    return start


def test_a_build_that_fails_is_named_and_not_repeated_for_each_run(builds, tmp_path):
    builds.code = "exit('No space left on device')"
    with Sandbox(engine="portable") as sandbox:
        for _ in range(2):
            result = sandbox.run(Script("", "python"), stdin=str, attachment="", timeout=5)
            assert "No space left on device" in result.obstacle
    assert len(builds.processes) == 1
    assert not list(tmp_path.iterdir())


def test_a_server_that_stops_during_the_build_leaves_nothing_of_it(builds, tmp_path):
    builds.code = "import time; time.sleep(60)"
    with Sandbox(engine="portable") as sandbox:
        sandbox.prepare_in_background()
        (process,) = wait_until(lambda: builds.processes)
    assert process.poll() is not None
    assert not list(tmp_path.iterdir())
