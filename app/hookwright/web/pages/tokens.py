from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from hookwright.identity import credentials
from hookwright.identity.roles import Role, User
from hookwright.web.access import Db, Viewer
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


@router.post(f"{PATH}/{{credential_id}}/revoke")
def revoke(request: Request, user: Viewer, db: Db, credential_id: str) -> Response:
    credentials.revoke(db, user, credential_id)
    return redirect(request, PATH)


def _page(request: Request, user: User, db: Db, secret: str = "") -> Response:
    active = credentials.active(db, user.id)
    return render(request, "settings/tokens.html", credentials=active, secret=secret)
