"""The server's one sandbox, as routes ask for it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

from fastapi import Depends, FastAPI, Request

from hookwright.sandbox import Sandbox


@asynccontextmanager
async def sandbox_lifespan(app: FastAPI) -> AsyncIterator[None]:
    with Sandbox(unconfined=app.state.settings.unconfined) as app.state.sandbox:
        app.state.sandbox.prepare_in_background()
        yield


async def _sandbox(request: Request) -> Sandbox:
    sandbox: Sandbox = request.app.state.sandbox
    return sandbox


AppSandbox = Annotated[Sandbox, Depends(_sandbox)]
