"""The one Azure credential, for agents and for models."""

import base64
import json
import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from azure.core.credentials import TokenCredential

_LONGEST_CAUSE = 1500
_NOT_A_PERSONS = {
    "exclude_cli_credential": True,
    "exclude_powershell_credential": True,
    "exclude_developer_cli_credential": True,
    "exclude_visual_studio_code_credential": True,
    "exclude_shared_token_cache_credential": True,
    "exclude_broker_credential": True,
}


def default_credential() -> "TokenCredential":
    """What the environment names. Else a team server's own identity, or the person's sign-in."""
    from azure import identity

    if _is_chosen_in_environment():
        return identity.DefaultAzureCredential()
    machine = identity.DefaultAzureCredential(**_NOT_A_PERSONS)
    if _is_team_server():
        return machine
    # Azure's own order tries a managed identity first. On a VM that acts as the machine although
    # the person has signed in, and in Cloud Shell it fails before `az login` is tried.
    return identity.ChainedTokenCredential(
        identity.AzureCliCredential(),
        identity.AzurePowerShellCredential(),
        identity.AzureDeveloperCliCredential(),
        machine,
    )


def explain_failure(error: Exception) -> str:
    """What to do, and what each credential said. A chain's first line says only that it failed."""
    lines = (line.strip() for line in str(error).splitlines())
    noise = ("Attempted credentials", "To mitigate this issue", "Visit https://aka.ms")
    said = [line for line in lines if line and not line.startswith(noise)]
    causes = [line for line in said if "failed to retrieve a token from the incl" not in line]
    return f"There is no Azure sign-in. {_advice()} ({' '.join(causes)[:_LONGEST_CAUSE]})"


def signed_in_as(token: str) -> str | None:
    """Whom an access token names. It is only shown to a person, so nothing is verified."""
    try:
        payload = token.split(".")[1]
        claims = json.loads(base64.urlsafe_b64decode(payload + "=" * (-len(payload) % 4)))
    except (IndexError, ValueError):
        return None
    if not isinstance(claims, dict):
        return None
    for claim in ("upn", "preferred_username", "unique_name"):
        if claims.get(claim):
            return str(claims[claim])
    if resource_id := claims.get("xms_mirid"):
        return f"the managed identity of {str(resource_id).rpartition('/')[2]}"
    application = claims.get("appid") or claims.get("azp")
    return f"the application {application}" if application else None


def _advice() -> str:
    if _is_chosen_in_environment():
        return "Check the AZURE_* variables, which choose it, or unset them and run `az login`."
    service_principal = "AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET"
    if _is_team_server():
        return f"Give this server a managed identity, or set {service_principal}."
    return f"Run `az login --scope https://azuresre.dev/.default`, or set {service_principal}."


def _is_chosen_in_environment() -> bool:
    names = (name for name, value in os.environ.items() if value)
    return any(name.startswith(("AZURE_CLIENT_", "AZURE_TOKEN_CREDENTIALS")) for name in names)


def _is_team_server() -> bool:
    """Read from the environment, so that the server's job processes and `doctor` agree with it."""
    return bool(os.environ.get("HOOKWRIGHT_OIDC_ISSUER"))
