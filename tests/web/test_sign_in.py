"""Signing in through an OpenID Connect provider on loopback."""

import logging
from datetime import timedelta

import httpx
import pytest
from sqlalchemy import update

from hookwright.web.logs import JsonLines
from hookwright.workspace.credentials import Credential
from hookwright.workspace.tables import now
from tests.databases import free_port, on_both_databases
from tests.support import serving
from tests.web.provider import create_provider
from tests.web.servers import TEAM


@pytest.fixture(scope="module")
def provider():
    with serving(create_provider) as url, httpx.Client(base_url=url) as client:
        yield client


@pytest.fixture
def settings(provider):
    admins = "first-admin, 0B1EC7-1D, admin@example.test"
    return TEAM | {"oidc_issuer": str(provider.base_url), "admins": admins}


@pytest.fixture
def team(start_server, settings):
    return start_server(**settings)


def leave_and_return(browser, provider, subject, next="/library", **claims):
    """The address that the provider sends the browser back to."""
    provider.put(f"/users/{subject}", json=claims).raise_for_status()
    away = browser.get("/sign-in", params={"next": next}).headers["location"]
    assert "code_challenge_method=S256" in away
    return provider.post(away, data={"sub": subject}).headers["location"]


def signed_in(team, provider, subject, **claims):
    browser = team.anonymous(headers={"Accept": "text/html"})
    assert browser.get(leave_and_return(browser, provider, subject, **claims)).status_code == 303
    return browser


def test_a_stranger_who_arrives_first_gets_nothing_until_given_a_role(team, provider, new_page):
    page = new_page(base_url=team.url)
    page.expected_statuses |= {401, 403}

    page.goto("/library?q=guards")
    page.get_by_role("link", name="Sign in with your work account").click()
    page.get_by_label("Account").fill("newcomer")
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("heading", name="You have no role here yet").wait_for()

    admin = signed_in(team, provider, "first-admin")
    assert admin.post("/settings/people/1/role", data={"role": "viewer"}).status_code == 303
    page.get_by_role("link", name="Check again").click()
    assert page.get_by_role("searchbox").input_value() == "guards"
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("heading", name="Sign in to Hookwright").wait_for()


def test_roles_come_from_claims_and_admins_from_settings(team, provider):
    cases = [
        ({"roles": ["Viewer", "Hookwright.Deployer", "other"]}, "deployer"),
        ({"roles": "author"}, "author"),
        ({"oid": "0b1ec7-1d"}, "admin"),
        ({"email": "Admin@example.test", "email_verified": True}, "admin"),
        ({"email": "admin@example.test", "roles": ["viewer"]}, "viewer"),
        (
            {"preferred_username": "first-admin", "name": "first-admin", "roles": ["viewer"]},
            "viewer",
        ),
    ]
    for index, (claims, role) in enumerate(cases):
        browser = signed_in(team, provider, f"person-{index}", **claims)
        assert f"You have the {role} role" in browser.get("/settings/tokens").text, claims


def test_a_role_taken_away_at_the_provider_goes_at_the_next_sign_in(team, provider):
    earlier = signed_in(team, provider, "leaver", roles=["author"])
    signed_in(team, provider, "leaver")
    assert earlier.get("/library").status_code == 403


@on_both_databases
def test_a_sign_in_spans_replicas_and_so_does_signing_out(team, start_server, settings, provider):
    replica = start_server(**settings, public_url=team.url)
    browser = team.anonymous()
    back = leave_and_return(browser, provider, "author", roles=["author"])
    assert browser.get(back.replace(team.url, replica.url)).headers["location"] == "/library"
    copied = team.anonymous(cookies=dict(browser.cookies))
    assert copied.get("/library").status_code == 200
    browser.post(f"{replica.url}/sign-out")
    assert copied.get("/library").status_code == 401


def test_a_callback_works_once_and_only_in_the_browser_that_started_it(team, provider):
    browser, other = team.anonymous(), team.anonymous()
    back = leave_and_return(browser, provider, "author", next="//other.test")
    assert other.get(back).status_code == 400
    other.get("/sign-in")
    assert "another tab or browser" in other.get(back).text
    replayer = team.anonymous(cookies=dict(browser.cookies))
    assert browser.get(back).headers["location"] == "/"
    assert replayer.get(back).status_code == 400


def test_an_id_token_that_is_not_meant_for_this_sign_in_is_refused(team, provider):
    browser = team.anonymous()
    faults = {"nonce": "x", "aud": "x", "iss": "https://x.test", "exp": 1, "signed_by_another": 1}
    for claim, value in faults.items():
        back = leave_and_return(browser, provider, "first-admin", **{claim: value})
        assert browser.get(back).status_code == 400, claim
        assert browser.get("/library").status_code == 401


def test_a_wrong_client_secret_points_at_the_settings(start_server, settings, provider):
    browser = start_server(**settings | {"oidc_client_secret": "stale"}).anonymous()
    refused = browser.get(leave_and_return(browser, provider, "author")).text
    assert "invalid_client" in refused and "HOOKWRIGHT_OIDC_" in refused and "stale" not in refused


def test_a_provider_that_is_down_is_named(start_server):
    issuer = f"http://127.0.0.1:{free_port()}"
    refused = start_server(**TEAM | {"oidc_issuer": issuer}).anonymous().get("/sign-in")
    assert refused.status_code == 502 and issuer in refused.text


def test_a_session_expires(team):
    client = team.client("author")
    with team.database.engine.begin() as connection:
        connection.execute(update(Credential).values(expires_at=now() - timedelta(seconds=1)))
    expired = client.get("/library", headers={"HX-Request": "true"})
    assert expired.status_code == 401 and "expired" in expired.text


def test_the_log_has_who_asked_for_what_and_no_secret(team, provider, caplog):
    caplog.set_level(logging.DEBUG, "hookwright")
    browser = team.anonymous()
    back = httpx.URL(leave_and_return(browser, provider, "first-admin"))
    browser.get(back)
    browser.get("/library")
    browser.get("/healthz")
    ours = [JsonLines().format(r) for r in caplog.records if r.name.startswith("hookwright")]
    assert '"path": "/library", "status": 200' in ours[-1] and '"person": 1' in ours[-1]
    for secret in (back.params["code"], browser.cookies["hookwright-session"]):
        assert secret not in "".join(ours)
