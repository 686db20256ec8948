"""How a browser proves that it has a personal server's access key.

Browsers send a host's cookies to every port, so any other local server that the person visits
gets the cookie. It therefore only reads. Every other request also needs a second secret, the
proof, which the page keeps in local storage, where no other port can reach it.
"""

import hmac
import secrets

from fastapi import Request

from hookwright.settings import Settings

PROOF_HEADER = "Hookwright-Proof"


def is_access_key(settings: Settings, text: str) -> bool:
    return _is_same(settings, text, settings.access_key.get_secret_value())


def cookie_value(settings: Settings) -> str:
    return _derived(settings, "cookie")


def proof(settings: Settings) -> str:
    return _derived(settings, "proof")


def is_allowed_with_cookie(request: Request, settings: Settings, cookie: str) -> bool:
    if not _is_same(settings, cookie, cookie_value(settings)):
        return False
    only_reads = request.method in ("GET", "HEAD")
    return only_reads or _is_same(settings, request.headers.get(PROOF_HEADER, ""), proof(settings))


def _derived(settings: Settings, purpose: str) -> str:
    """Neither secret tells the other, or the key."""
    key = settings.access_key.get_secret_value().encode()
    return hmac.new(key, purpose.encode(), "sha256").hexdigest()


def _is_same(settings: Settings, given: str, expected: str) -> bool:
    return not settings.team_mode and secrets.compare_digest(given.encode(), expected.encode())
