"""Renders pages and fragments, and makes redirects."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.datastructures import URL

from hookwright.identity.roles import NOBODY, Role
from hookwright.plurals import counted

_PACKAGE = Path(__file__).parents[1]
# A wheel has the templates and static files inside the package; a checkout, at its top.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]

templates = Environment(
    loader=FileSystemLoader(ASSETS / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def fragment(request: Request, template: str, /, **context: Any) -> str:
    return templates.get_template(template).render(
        request=request,
        user=getattr(request.state, "user", NOBODY),
        team_mode=request.app.state.settings.team_mode,
        csp_nonce=request.state.csp_nonce,
        **context,
    )


def render(
    request: Request, template: str, /, *, status_code: int = 200, **context: Any
) -> HTMLResponse:
    page = fragment(request, template, **context)
    # JSON and YAML escapes can spell half a character, which UTF-8 cannot.
    return HTMLResponse(page.encode(errors="backslashreplace"), status_code)


def is_htmx(request: Request) -> bool:
    return "hx-request" in request.headers


def redirect(request: Request, path: str) -> Response:
    """Sends the browser to another page, whether a form or htmx made the request."""
    path = path.removesuffix("?")
    if is_htmx(request):
        return Response(headers={"HX-Redirect": path})
    return RedirectResponse(path, 303)


def local_path(url: URL | str) -> str:
    """The path and query, or the home page if a browser could read them as another site."""
    if isinstance(url, URL):
        url = f"{url.path}?{url.query}".removesuffix("?")
    return url if re.fullmatch(r"/(?![/\\])[!-~]*", url) else "/"


def query_with(request: Request, **changes: object) -> str:
    """This request's query, from the "?" on, with some parameters changed or, if empty, removed."""
    return "?" + urlencode({k: v for k, v in {**request.query_params, **changes}.items() if v})


templates.globals.update(Role=Role, counted=counted, query_with=query_with)
