"""What is checked before any route runs, and the headers that every response carries."""

import re
import secrets
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hookwright.identity.credentials import lapse_warning
from hookwright.identity.roles import NOBODY
from hookwright.settings import Settings, is_loopback_host
from hookwright.web import access_key
from hookwright.web.cookies import session_cookie
from hookwright.web.errors import error_response
from hookwright.web.rendering import local_path

MAX_BODY_BYTES = 16_000_000
# Decoding a form takes up to 90 times its size in memory. Drafts travel as JSON or as files.
MAX_FORM_BYTES = 1_000_000

_HOST = re.compile(r"(?:\[([0-9a-f:]+)\]|([\w.-]+))(?::(\d{1,5}))?", re.ASCII)
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = [
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_HTTPS_ONLY = (b"strict-transport-security", b"max-age=31536000")


class SecurityMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self.app, self.settings = app, settings
        self.public_host = urlsplit(settings.public_url or "").hostname
        self.headers = [*_HEADERS, _HTTPS_ONLY] if settings.https else _HEADERS

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        if self.settings.https:  # The proxy in front has taken TLS off.
            scope["scheme"] = "https"
        request = Request(scope)
        request.state.csp_nonce = nonce = secrets.token_urlsafe(16)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.raw.extend(self.headers)
                headers["content-security-policy"] = _POLICY.format(nonce)
                static = scope["path"].startswith("/static/")
                headers.setdefault("cache-control", "no-cache" if static else "no-store")
                if warning := lapse_warning(getattr(request.state, "user", NOBODY)):
                    headers["hookwright-warning"] = warning
            await send(message)

        answer = self._refusal(request) or self._trade_key_for_cookie(request) or self.app
        return await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        # Health probes use whatever address the container has.
        if request.scope["path"] != "/healthz" and not self._is_our_host(request):
            return error_response(
                request,
                400,
                "This server does not answer to that host name. "
                "Use its own address, or set HOOKWRIGHT_PUBLIC_URL.",
            )
        if self._is_cross_site(request):
            return error_response(
                request, 403, "Another site sent this request, so it was refused."
            )
        return self._refusal_of_size(request)

    def _refusal_of_size(self, request: Request) -> Response | None:
        headers = request.headers
        size = int(headers.get("content-length", 0))
        if size > MAX_BODY_BYTES:
            return error_response(request, 413, f"A request has at most {MAX_BODY_BYTES:,} bytes.")
        if "x-www-form-urlencoded" not in headers.get("content-type", "").lower():
            return None
        if "transfer-encoding" in headers:
            return error_response(request, 411, "A form must state its length.")
        if size > MAX_FORM_BYTES:
            return error_response(request, 413, f"A form has at most {MAX_FORM_BYTES:,} bytes.")
        return None

    def _is_our_host(self, request: Request) -> bool:
        """Stops DNS rebinding, where a stranger's name is pointed at this server."""
        found = _HOST.fullmatch(request.headers.get("host", "").lower())
        if not found or int(found[3] or 0) > 65535:
            return False
        name = found[1] or found[2]
        return name == self.public_host or is_loopback_host(name)

    def _is_cross_site(self, request: Request) -> bool:
        """Another site, even another port of this host, may link here and nothing more."""
        headers = request.headers
        if site := headers.get("sec-fetch-site"):
            link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
            return site not in ("same-origin", "none") and not link
        ours = (None, self.settings.public_url, f"http://{headers.get('host')}")
        return headers.get("origin") not in ours

    def _trade_key_for_cookie(self, request: Request) -> Response | None:
        if b"key=" not in request.scope["query_string"] or request.method != "GET":
            return None
        key = request.query_params.get("key", "")
        single_use = request.app.state.single_use_keys
        if key not in single_use and not access_key.is_access_key(self.settings, key):
            return None
        single_use.discard(key)
        page = local_path(request.url.remove_query_params("key"))
        # The page takes the proof out of its address, and stores it.
        response = RedirectResponse(f"{page}#proof={access_key.proof(self.settings)}", 303)
        session_cookie(request).write(response, access_key.cookie_value(self.settings))
        return response
