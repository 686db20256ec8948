"""Puts the emulator's routes together, and serves them on loopback."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import JSONResponse

from hookwright.emulator import documents, policy, resources, threads
from hookwright.emulator.requests import ServiceError, admit, invalid, named_agent
from hookwright.emulator.state import Emulator, known_quirks
from hookwright.errors import HookwrightError

_controls = APIRouter()


@_controls.put("/emulator/quirks")
async def switch_quirks(request: Request, quirks: list[str]) -> list[str]:
    try:
        (await named_agent(request)).quirks = known_quirks(quirks)
    except HookwrightError as error:
        raise invalid(str(error)) from None
    return quirks


def _create_app(emulator: Emulator, root: str) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(admit)])
    app.state.emulator = emulator
    for router in (documents.router, policy.router, threads.router, _controls):
        app.include_router(router, prefix=root)
        app.include_router(router, prefix=root + "/agents/{emulated}")
    app.include_router(resources.router, prefix=root)

    @app.exception_handler(ServiceError)
    async def answer(_: Request, error: ServiceError) -> Response:
        if not error.code:
            return Response(status_code=error.status)
        body = {"error": {"code": error.code, "message": error.message}}
        return JSONResponse(body, error.status, {"Retry-After": "1"} if error.status == 429 else {})

    return app


@contextmanager
def running(emulator: Emulator, port: int = 0, root: str = "") -> Iterator[str]:
    """Serves on loopback from a thread, under the path `root` alone, and yields the address."""
    with socket.create_server(("127.0.0.1", port), backlog=1024) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = _create_app(emulator, root)
        config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        app.state.url = url = f"http://127.0.0.1:{listener.getsockname()[1]}{root}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            yield url
        finally:
            server.should_exit = True
            thread.join()
