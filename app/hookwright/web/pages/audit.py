"""The audit log: its filters, its page and its export."""

from datetime import UTC, tzinfo
from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse

from hookwright.errors import HookwrightError
from hookwright.identity import accounts
from hookwright.web.access import AppDatabase, Db, Viewer
from hookwright.web.parameters import Blankable, OptionalDate, OptionalNumber
from hookwright.web.rendering import render
from hookwright.workspace import audit, audit_export
from hookwright.workspace.audit import AuditAction

router = APIRouter()


async def _filter(
    action: Annotated[AuditAction | None, Blankable] = None,
    actor: OptionalNumber = None,
    subject: str = "",
    q: str = "",
    since: OptionalDate = None,
    until: OptionalDate = None,
    zone: str = "",
) -> audit.Filter:
    if any(day and not 1970 <= day.year < 9999 for day in (since, until)):
        raise HookwrightError("Choose days between 1970 and 9998.")
    return audit.Filter(action, actor, subject, since, until, q.strip(), _time_zone(zone))


def _time_zone(name: str) -> tzinfo:
    try:
        return ZoneInfo(name) if name else UTC
    except (KeyError, ValueError, OSError):
        raise HookwrightError(f"There is no time zone named {name[:80]!r}.") from None


Only = Annotated[audit.Filter, Depends(_filter)]


@router.get("/audit")
def audit_page(
    request: Request, _: Viewer, db: Db, only: Only, before: OptionalNumber = None
) -> Response:
    return render(
        request,
        "audit.html",
        page=audit.search(db, only, before),
        only=only,
        actor=accounts.get(db, only.actor_id) if only.actor_id else None,
        actions=AuditAction,
        subject=audit.name_of(db, only.subject_id) if only.subject_id else None,
    )


@router.get("/audit/export")
def export(
    _: Viewer, database: AppDatabase, only: Only, format: Literal["csv", "json"] = "csv"
) -> Response:
    write, media_type = {
        "csv": (audit_export.as_csv, "text/csv"),
        "json": (audit_export.as_json, "application/json"),
    }[format]
    return StreamingResponse(
        write(audit.batches(database, only)),
        media_type=media_type,
        headers={"Content-Disposition": f'attachment; filename="hookwright-audit.{format}"'},
    )
