"""The page for API tokens, service tokens and sessions."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from hookwright.errors import HookwrightError
from hookwright.identity import credentials, services
from hookwright.identity.roles import Role, User
from hookwright.web.access import Admin, AppSettings, Db, Viewer
from hookwright.web.rendering import redirect, render

router = APIRouter()
PATH = "/settings/tokens"


@router.get("/settings")
async def first_tab(request: Request, _: Viewer) -> Response:
    return redirect(request, PATH)


@router.get(PATH)
def tokens_page(request: Request, user: Viewer, db: Db) -> Response:
    return _page(request, user, db)


@router.post(PATH)
def create_token(
    request: Request,
    user: Viewer,
    db: Db,
    label: Annotated[str, Form()] = "",
    role: Annotated[Role, Form()] = Role.VIEWER,
    days: Annotated[int, Form()] = 30,
) -> Response:
    return _page(request, user, db, credentials.create_token(db, user, label, role, days))


@router.post("/settings/service-tokens")
def issue_service_token(
    request: Request,
    admin: Admin,
    db: Db,
    settings: AppSettings,
    label: Annotated[str, Form()] = "",
    role: Annotated[Role, Form()] = Role.VIEWER,
    days: Annotated[int, Form()] = 90,
) -> Response:
    if not settings.team_mode:
        raise HookwrightError("A personal server's own tokens never lapse. Make one of those.")
    secret = services.issue_token(db, admin, label, role, days)
    return _page(request, admin, db, service_secret=secret)


@router.post(f"{PATH}/{{credential_id}}/revoke")
def revoke(request: Request, user: Viewer, db: Db, credential_id: str) -> Response:
    credentials.revoke(db, user, credential_id)
    return redirect(request, PATH)


def _page(
    request: Request, user: User, db: Db, secret: str = "", service_secret: str = ""
) -> Response:
    return render(
        request,
        "settings/tokens.html",
        credentials=credentials.active(db, user.id),
        service_tokens=services.active_tokens(db) if user.can(Role.ADMIN) else [],
        lapse_days=credentials.LAPSE_AFTER.days,
        secret=secret,
        service_secret=service_secret,
    )
