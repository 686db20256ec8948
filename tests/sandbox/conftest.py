"""Every test here runs on both engines, unless it is marked `only_on` one."""

import sys
import textwrap
from functools import partial

import pytest

from hookwright.sandbox import Sandbox, Script

ENGINES = ["native", "portable"] if sys.platform == "linux" else ["portable"]


def pytest_generate_tests(metafunc):
    if "engine" in metafunc.fixturenames:
        only_on = metafunc.definition.get_closest_marker("only_on")
        engines = [name for name in ENGINES if not only_on or name in only_on.args]
        metafunc.parametrize("engine", engines)


@pytest.fixture(scope="session")
def sandboxes():
    with Sandbox(engine="native") as native, Sandbox(engine="portable") as portable:
        yield {"native": native, "portable": portable}


@pytest.fixture
def sandbox(sandboxes, engine):
    return sandboxes[engine]


@pytest.fixture
def new_sandbox(engine):
    return partial(Sandbox, engine=engine)


@pytest.fixture
def run(sandbox):
    def run(source, language="python", *, on=sandbox, stdin="", attachment="", timeout=20, **more):
        script = Script(textwrap.dedent(source), language)
        text = stdin if callable(stdin) else lambda path: stdin
        return on.run(script, stdin=text, attachment=attachment, timeout=timeout, **more)

    return run
