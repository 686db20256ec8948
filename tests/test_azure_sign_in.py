"""The real credentials of azure-identity, with a local managed identity and a stand-in `az`."""

import base64
import json
import os
import time

import pytest
from fastapi import FastAPI

from hookwright.agent_api.credentials import Tokens
from hookwright.agent_api.errors import AzureSignInError
from hookwright.azure_sign_in import signed_in_as
from tests.support import serving

AUDIENCE = "https://azuresre.dev"


def token_for(**claims):
    return f"x.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.x"


@pytest.fixture
def az(tmp_path, monkeypatch):
    """A machine with a managed identity. The function sets what its `az` does."""
    machine = FastAPI()

    @machine.get("/token")
    def token(resource: str):
        identity = token_for(xms_mirid="/subscriptions/s/virtualMachines/jumpbox")
        return {
            "access_token": identity,
            "expires_on": int(time.time()) + 3600,
            "resource": resource,
        }

    def install(script):
        (tmp_path / "az").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "az").chmod(0o755)

    for name in [name for name in os.environ if name.startswith("AZURE_")]:
        monkeypatch.delenv(name)
    with serving(lambda _: machine) as url:
        # With these two set, the library never looks for the metadata address.
        monkeypatch.setenv("IDENTITY_ENDPOINT", f"{url}/token")
        monkeypatch.setenv("IDENTITY_HEADER", "local")
        monkeypatch.setenv("PATH", str(tmp_path))
        answer = {"accessToken": token_for(upn="sre@example.com"), "expires_on": 4_000_000_000}
        install(f"echo '{json.dumps(answer)}'")
        yield install


def test_a_persons_sign_in_comes_before_the_machines(az):
    assert Tokens().signed_in_as(AUDIENCE) == "sre@example.com"


def test_with_nobody_signed_in_the_machines_identity_serves(az):
    az("echo \"ERROR: Please run 'az login' to setup account.\" >&2; exit 1")
    assert Tokens().signed_in_as(AUDIENCE) == "the managed identity of jumpbox"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HOOKWRIGHT_OIDC_ISSUER", "https://login.example.com"),
        ("AZURE_TOKEN_CREDENTIALS", "ManagedIdentityCredential"),
        ("AZURE_CLIENT_ID", "11111111-1111-1111-1111-111111111111"),
    ],
)
def test_a_team_server_or_a_variable_passes_over_the_persons_sign_in(az, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert Tokens().signed_in_as(AUDIENCE) == "the managed identity of jumpbox"


def test_an_expired_sign_in_is_an_error_with_its_cause_and_not_a_change_of_identity(az):
    az("echo 'ERROR: AADSTS700082: The refresh token has expired.' >&2; exit 1")
    with pytest.raises(AzureSignInError, match=r"az login.*AADSTS700082"):
        Tokens().get(AUDIENCE)


@pytest.mark.parametrize("token", ["", "opaque", "a.!.c", "a.W10.c", token_for(sub="x")])
def test_a_token_that_names_nobody_is_no_error(token):
    assert signed_in_as(token) is None
