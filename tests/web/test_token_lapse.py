import re
from datetime import timedelta

import pytest
from sqlalchemy import update

from hookwright.workspace.people import Person
from hookwright.workspace.tables import now

NEW_SET = {"name": "Guards", "files": {}}


def script_with_token(server, browser, url="/settings/tokens", role="author"):
    page = browser.post(url, data={"label": "release", "role": role, "days": 365})
    secret = re.search(r"hwt_[\w-]+", page.text)[0]
    return server.anonymous(headers={"Authorization": f"Bearer {secret}"})


def everyone_last_signed_in(server, days_ago):
    with server.database.engine.begin() as connection:
        connection.execute(update(Person).values(signed_in_at=now() - timedelta(days=days_ago)))


@pytest.mark.parametrize(
    ("days", "status", "is_warned"), [(19, 200, False), (21, 200, True), (30, 401, False)]
)
def test_a_personal_token_warns_and_then_lapses(team, days, status, is_warned):
    script = script_with_token(team, team.client("author"))
    everyone_last_signed_in(team, days)
    response = script.get("/api/sets")
    assert response.status_code == status
    assert ("lapses at" in response.headers.get("hookwright-warning", "")) == is_warned


def test_a_lapsed_token_says_why_and_works_again_after_a_sign_in(team):
    script = script_with_token(team, team.client("author"))
    everyone_last_signed_in(team, 31)
    assert "not signed in for 30 days" in script.get("/api/sets").json()["error"]["message"]
    assert script.get("/nowhere").status_code == 404
    team.client("author")
    assert script.get("/api/sets").status_code == 200


def test_a_personal_servers_token_never_lapses(server, client):
    script = script_with_token(server, client)
    everyone_last_signed_in(server, 200)
    assert script.get("/api/sets").status_code == 200


def test_a_service_token_outlasts_the_admin_who_issued_it(team):
    script = script_with_token(team, team.client("admin"), "/settings/service-tokens")
    other_admin = team.client("admin", "second admin")
    other_admin.post(f"/settings/people/{team.user('admin').id}/role", data={"role": "none"})
    everyone_last_signed_in(team, 200)
    assert script.post("/api/sets", json=NEW_SET).json()["owner"]["name"] == "release (service)"
    assert script.get("/settings/people").status_code == 403


def test_only_an_admin_in_a_browser_issues_a_service_token(team):
    form = {"label": "release", "role": "viewer"}
    admins_script = script_with_token(team, team.client("admin"), role="admin")
    for asker in (team.client("deployer"), admins_script):
        assert asker.post("/settings/service-tokens", data=form).status_code == 403


def test_any_admin_revokes_a_service_token(team):
    script = script_with_token(team, team.client("admin"), "/settings/service-tokens")
    other_admin = team.client("admin", "second admin")
    section = other_admin.get("/settings/tokens").text.partition('id="service-tokens"')[2]
    other_admin.post(re.search(r"/settings/tokens/\w+/revoke", section)[0])
    assert script.get("/api/sets").status_code == 401
