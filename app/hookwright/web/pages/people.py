"""The page where an admin sets people's roles."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from hookwright.identity import accounts, credentials
from hookwright.identity.roles import Role
from hookwright.web.access import Admin, AppSettings, Db
from hookwright.web.parameters import OptionalNumber
from hookwright.web.rendering import query_with, redirect, render

router = APIRouter(prefix="/settings/people")


@router.get("")
def people_page(
    request: Request,
    _: Admin,
    db: Db,
    settings: AppSettings,
    q: str = "",
    before: OptionalNumber = None,
) -> Response:
    return render(
        request,
        "settings/people.html",
        page=accounts.search(db, q, before),
        q=q,
        role_of=partial(accounts.role_of, settings=settings),
        is_named_admin=partial(accounts.is_named_admin, settings=settings),
    )


@router.post("/{person_id}/role")
def assign_role(
    request: Request,
    admin: Admin,
    db: Db,
    settings: AppSettings,
    person_id: int,
    role: Annotated[Role | None, Form()] = None,
) -> Response:
    accounts.assign_role(db, settings, admin, person_id, role)
    return redirect(request, router.prefix + query_with(request))


@router.post("/{person_id}/revoke")
def revoke_everything(request: Request, admin: Admin, db: Db, person_id: int) -> Response:
    credentials.revoke_all(db, admin, accounts.get(db, person_id).id)
    return redirect(request, f"/audit?subject=person/{person_id}")
