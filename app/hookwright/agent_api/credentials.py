"""Access tokens for agents, fetched once and renewed before they expire."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from hookwright.agent_api.errors import AzureSignInError
from hookwright.azure_sign_in import default_credential, explain_failure, signed_in_as

if TYPE_CHECKING:
    from azure.core.credentials import AccessToken, TokenCredential

MakeCredential = Callable[[], "TokenCredential"]

_RENEW_SECONDS = 300
_FAILURE_SECONDS = 5


class Tokens:
    """Asks once per audience however many threads want one: `az` takes a second to answer."""

    def __init__(self, make_credential: MakeCredential = default_credential) -> None:
        self._make_credential = make_credential
        self._credential: TokenCredential | None = None
        self._tokens: dict[str, AccessToken] = {}
        self._failure = ""
        self._retry_at = 0.0
        self._lock = threading.Lock()

    def get(self, audience: str) -> str:
        with self._lock:
            known = self._tokens.get(audience)
            if known is None or known.expires_on < time.time() + _RENEW_SECONDS:
                known = self._tokens[audience] = self._fetch(audience)
            return known.token

    def forget(self, audience: str) -> None:
        with self._lock:
            self._tokens.pop(audience, None)

    def signed_in_as(self, audience: str) -> str | None:
        return signed_in_as(self.get(audience))

    def _fetch(self, audience: str) -> "AccessToken":
        from azure.core.exceptions import AzureError

        if time.monotonic() > self._retry_at:
            try:
                self._credential = self._credential or self._make_credential()
                return self._credential.get_token(f"{audience}/.default")
            except (AzureError, ValueError) as error:
                self._retry_at = time.monotonic() + _FAILURE_SECONDS
                self._failure = explain_failure(error)
        raise AzureSignInError(self._failure)
