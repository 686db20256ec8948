import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from hookwright.agent_api.errors import AzureSignInError

if TYPE_CHECKING:
    from azure.core.credentials import AccessToken, TokenCredential

MakeCredential = Callable[[], "TokenCredential"]

_RENEW_SECONDS = 300
_FAILURE_SECONDS = 5


def default_credential() -> "TokenCredential":
    """A service principal from the environment, a managed identity, or `az login`."""
    from azure.identity import DefaultAzureCredential

    return DefaultAzureCredential()


class Tokens:
    """Asks once per audience however many threads want one: `az` takes a second to answer."""

    def __init__(self, make_credential: MakeCredential = default_credential) -> None:
        self._make_credential = make_credential
        self._credential: TokenCredential | None = None
        self._tokens: dict[str, AccessToken] = {}
        self._failure = (0.0, "")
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

    def _fetch(self, audience: str) -> "AccessToken":
        from azure.core.exceptions import AzureError

        if time.monotonic() > self._failure[0]:
            try:
                self._credential = self._credential or self._make_credential()
                return self._credential.get_token(f"{audience}/.default")
            except (AzureError, ValueError) as error:
                self._failure = (time.monotonic() + _FAILURE_SECONDS, str(error).partition("\n")[0])
        raise AzureSignInError(
            "There is no Azure sign-in. Run `az login`, or give this process a managed identity "
            f"or AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET. ({self._failure[1]})"
        )
