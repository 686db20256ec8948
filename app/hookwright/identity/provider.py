"""The OpenID Connect code flow, with PKCE. The provider's tokens are checked and then dropped."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.base_client import BaseApp, FrameworkIntegration, OAuth2Mixin, OpenIDMixin
from authlib.integrations.httpx_client import OAuth2Client

from hookwright.errors import HookwrightError
from hookwright.settings import Settings

CALLBACK_PATH = "/sign-in/callback"


class SignInError(HookwrightError):
    http_status = 400


class ProviderDownError(HookwrightError):
    http_status = 502


@dataclass(frozen=True)
class Attempt:
    """Kept by the browser between leaving and coming back, so that any replica can finish."""

    state: str
    nonce: str
    code_verifier: str


class _Client(OAuth2Mixin[httpx2.Response], OpenIDMixin, BaseApp[httpx2.Response]):
    client_cls = OAuth2Client


class Provider:
    def __init__(self, settings: Settings) -> None:
        assert settings.oidc_issuer and settings.oidc_client_secret
        self._issuer = settings.oidc_issuer.rstrip("/")
        self._callback = f"{settings.public_url}{CALLBACK_PATH}"
        self._client = _Client(
            FrameworkIntegration("oidc"),
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret.get_secret_value(),
            server_metadata_url=f"{self._issuer}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid profile email",
                "code_challenge_method": "S256",
                "timeout": 10,
            },
        )

    def begin(self) -> tuple[str, Attempt]:
        """Where to send the browser, and what it must bring back."""
        with self._explained():
            begun = self._client.create_authorization_url(self._callback)
        return begun["url"], Attempt(begun["state"], begun["nonce"], begun["code_verifier"])

    def finish(self, attempt: Attempt, reply: Mapping[str, str]) -> Mapping[str, Any]:
        """The claims of the validated ID token."""
        if not secrets.compare_digest(attempt.state.encode(), reply.get("state", "").encode()):
            raise SignInError("This sign-in was started in another tab or browser. Start again.")
        if "error" in reply or not reply.get("code"):
            reason = reply.get("error_description") or reply.get("error") or "it sent no code"
            raise SignInError(f"The sign-in provider did not let you in: {reason[:500]}")
        with self._explained():
            tokens = self._client.fetch_access_token(
                self._callback, code=reply["code"], code_verifier=attempt.code_verifier
            )
            claims = self._client.parse_id_token(tokens, attempt.nonce)
        if claims is None:
            raise SignInError("The provider sent no ID token. Allow this client the openid scope.")
        return claims

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except AuthlibBaseError as error:
            raise SignInError(
                f"Signing in failed ({error}). Start again. If it keeps failing, "
                "an admin should check the HOOKWRIGHT_OIDC_* settings."
            ) from None
        except (httpx2.HTTPError, ValueError) as error:
            raise ProviderDownError(
                f"The sign-in provider at {self._issuer} gave no usable answer "
                f"({type(error).__name__}). Try again, or check HOOKWRIGHT_OIDC_ISSUER."
            ) from None
