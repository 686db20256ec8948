"""One JSON object to a line, without the queries, headers and bodies where secrets travel."""

import json
import logging
import secrets
import time
from datetime import UTC, datetime

from fastapi import Request
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hookwright.settings import Settings
from hookwright.web.errors import error_response

log = logging.getLogger(__name__)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        entry = {
            "time": time,
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["traceback"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def configure(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    # Libraries stay at warnings: below that, they log addresses, headers and sign-in secrets.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    level = settings.log_level or ("info" if settings.team_mode else "warning")
    logging.getLogger("hookwright").setLevel(level.upper())


class RequestLog:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if (
            scope["type"] != "http"
            or scope["path"] == "/healthz"
            or not log.isEnabledFor(logging.INFO)
        ):
            return await self.app(scope, receive, send)
        started, status = time.perf_counter(), None

        async def send_and_note(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        await self.app(scope, receive, send_and_note)
        user = scope["state"].get("user")
        fields = {
            "method": scope["method"],
            "path": scope["path"],
            "status": status,
            "ms": round((time.perf_counter() - started) * 1000, 1),
            "person": user.id if user else None,
        }
        return log.info("request", extra={"fields": fields})


class CrashLog:
    """Answers an unexpected error with a reference to its log entry."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        answering = False

        async def send_and_note(message: Message) -> None:
            nonlocal answering
            answering = True
            await send(message)

        try:
            await self.app(scope, receive, send_and_note)
        except ClientDisconnect:
            pass
        except Exception:
            reference = secrets.token_hex(4)
            log.exception("crash", extra={"fields": {"reference": reference}})
            if not answering:
                message = f"Hookwright failed. Try again; the log has the cause under {reference}."
                await error_response(Request(scope), 500, message)(scope, receive, send)
        return None
