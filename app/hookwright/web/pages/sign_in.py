"""Signing in to a team server, and out."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import astuple
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import APIRouter, Depends, FastAPI, Request, Response
from fastapi.responses import RedirectResponse

from hookwright.identity import accounts, credentials
from hookwright.identity.provider import CALLBACK_PATH, Attempt, Provider, SignInError
from hookwright.web.access import Anyone, AppDatabase, AppSettings, Db
from hookwright.web.cookies import Cookie, session_cookie
from hookwright.web.rendering import local_path, redirect
from hookwright.workspace.tables import NotFoundError

ATTEMPT_SECONDS = 900


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    if app.state.settings.team_mode:
        app.state.provider = Provider(app.state.settings)
    yield


async def _provider(request: Request, settings: AppSettings) -> Provider:
    if not settings.team_mode:
        raise NotFoundError("A personal server has no sign-in. Open the link that it printed.")
    provider: Provider = request.app.state.provider
    return provider


router = APIRouter(lifespan=_lifespan)
TeamProvider = Annotated[Provider, Depends(_provider)]


@router.get("/sign-in")
def sign_in(request: Request, _: Anyone, provider: TeamProvider, next: str = "/") -> Response:
    url, attempt = provider.begin()
    response = RedirectResponse(url, 303)
    destination = quote(next, safe="")
    kept = ":".join([*astuple(attempt), destination if len(destination) < 2000 else ""])
    Cookie(request, "sign-in").write(response, kept, ATTEMPT_SECONDS)
    return response


@router.get(CALLBACK_PATH)
def finish_sign_in(
    request: Request,
    _: Anyone,
    provider: TeamProvider,
    database: AppDatabase,
    settings: AppSettings,
) -> Response:
    kept = Cookie(request, "sign-in")
    if not (found := re.fullmatch(r"(\w+):(\w+):(\w+):(.*)", kept.read())):
        raise SignInError("This sign-in took too long, or cookies are blocked. Start again.")
    *attempt, destination = found.groups()
    claims = provider.finish(Attempt(*attempt), request.query_params)
    with database.session() as db:
        person = accounts.admit(db, settings, claims)
        secret = credentials.start_session(db, settings, person, _browser(request))
    response = RedirectResponse(local_path(unquote(destination)), 303)
    session_cookie(request).write(response, secret, int(settings.session_hours * 3600))
    kept.clear(response)
    return response


@router.post("/sign-out")
def sign_out(request: Request, user: Anyone, db: Db) -> Response:
    if user.credential_id and not user.by_token:
        credentials.revoke(db, user, user.credential_id)
    response = redirect(request, "/")
    session_cookie(request).clear(response)
    return response


def _browser(request: Request) -> str:
    """Enough for a person to tell their sessions apart."""
    agent = request.headers.get("user-agent", "").replace("Edg/", "Edge/")
    browser = next((n for n in ("Edge", "Firefox", "Chrome", "Safari") if n in agent), "A browser")
    systems = ("Windows", "Android", "iPhone", "iPad", "Mac", "Linux")
    return next((f"{browser} on {system}" for system in systems if system in agent), browser)
