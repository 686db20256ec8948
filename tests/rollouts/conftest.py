"""The web tests' servers and browsers, with an emulator that the test controls."""

import pytest

from hookwright.emulator.server import running
from hookwright.emulator.state import Emulator
from tests.databases import postgres, storage  # noqa: F401
from tests.rollouts.api_user import ApiUser
from tests.web.conftest import (  # noqa: F401
    browser,
    client,
    new_page,
    page,
    server,
    start_server,
    team,
)


@pytest.fixture
def emulator():
    with running(made := Emulator()) as made.url:
        yield made


@pytest.fixture
def me(client):  # noqa: F811
    """The user of a personal server."""
    return ApiUser(client)


@pytest.fixture
def dev(me, emulator):
    """The id of the target whose agent is `emulator.agent("dev")`."""
    return me.add_target(emulator, "dev")


@pytest.fixture
def prod(me, emulator):
    return me.add_target(emulator, "prod")
