"""A failure becomes JSON under /api, plain text for a script, and otherwise a page."""

from collections.abc import Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from hookwright.errors import HookwrightError
from hookwright.identity.credentials import TokenLapsedError
from hookwright.web.access import NoRoleError, SignedOutError, current_user
from hookwright.web.rendering import is_htmx, local_path, render
from hookwright.workspace.database import UNAVAILABLE, explain_failure, is_faulty_query
from hookwright.workspace.hook_sets import ConflictError


class ErrorDetail(BaseModel):
    status: int = Field(description="The HTTP status.")
    message: str = Field(description="What happened and what to do next.")
    details: dict[str, Any] = Field(description="Facts for a program to act on. Often empty.")


class Failure(BaseModel):
    error: ErrorDetail


def error_response(
    request: Request,
    status: int,
    message: str,
    *,
    details: dict[str, Any] | None = None,
    headers: Mapping[str, str] | None = None,
    template: str = "error.html",
) -> Response:
    message = message.encode(errors="backslashreplace").decode()
    wants_page = "text/html" in request.headers.get("accept", "") and not is_htmx(request)
    path = request.scope["path"]
    response: Response
    if path.startswith("/api/") and path != "/api/docs":
        problem = ErrorDetail(status=status, message=message, details=details or {})
        response = JSONResponse(Failure(error=problem).model_dump(), status)
    elif wants_page:
        here = local_path(request.url.remove_query_params("key"))
        response = render(
            request,
            template,
            status_code=status,
            status=HTTPStatus(status),
            message=message,
            next=here if request.method == "GET" else "/",
        )
    else:
        response = PlainTextResponse(message, status)
    response.headers.update(headers or {})
    return response


async def _explained(request: Request, error: HookwrightError) -> Response:
    if isinstance(error, SignedOutError | TokenLapsedError):
        challenge = {"WWW-Authenticate": "Bearer"}
        return error_response(request, 401, str(error), headers=challenge, template="sign_in.html")
    if isinstance(error, ConflictError):
        theirs = {"revision": error.theirs.number, "files": error.theirs.files}
        return error_response(request, 409, str(error), details=theirs | {"paths": error.paths})
    template = "no_role.html" if isinstance(error, NoRoleError) else "error.html"
    return error_response(request, error.http_status, str(error), template=template)


async def _database_failed(request: Request, error: Exception) -> Response:
    if is_faulty_query(error):
        raise error
    return error_response(request, 503, explain_failure(error), headers={"Retry-After": "5"})


async def _unrouted(request: Request, error: HTTPException) -> Response:
    with suppress(HookwrightError, *UNAVAILABLE):
        await current_user(request)  # So that the page has their navigation.
    message = "Nothing has this address." if error.detail == "Not Found" else str(error.detail)
    return error_response(request, error.status_code, message, headers=error.headers)


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    problems = [
        f"{'.'.join(map(str, problem['loc'][1:] or problem['loc']))[:200]}: {problem['msg']}"
        for problem in error.errors()[:10]
    ]
    return error_response(request, 422, f"The request is not valid. {'; '.join(problems)}.")


HANDLERS: dict[int | type[Exception], Any] = {
    HookwrightError: _explained,
    **dict.fromkeys(UNAVAILABLE, _database_failed),
    HTTPException: _unrouted,
    RequestValidationError: _invalid,
}
DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "Refused. The message says why."}
}
