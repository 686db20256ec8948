from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse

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
) -> audit.Filter:
    return audit.Filter(action, actor, subject, since, until, q.strip())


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
