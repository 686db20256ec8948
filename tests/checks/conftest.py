"""The web tests' servers and browsers, and the deploy tests' emulator."""

from tests.databases import postgres, storage  # noqa: F401
from tests.rollouts.conftest import emulator  # noqa: F401
from tests.web.conftest import (  # noqa: F401
    browser,
    client,
    new_page,
    page,
    server,
    start_server,
    team,
)
