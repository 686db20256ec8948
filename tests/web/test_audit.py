import csv
import io
import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect
from sqlalchemy import insert

from hookwright.workspace.audit import Event
from tests.databases import on_both_databases


def add_events(server, *events):
    usual = {"actor_id": 1, "actor": "You", "action": "set.saved", "subject": "", "subject_id": ""}
    usual |= {"details": {}, "at": datetime(2026, 3, 1, tzinfo=UTC)}
    with server.database.engine.begin() as connection:
        connection.execute(insert(Event), [usual | event for event in events])


@on_both_databases
def test_filters_narrow_the_page_and_the_export_alike(server, client):
    add_events(
        server,
        {"subject": "first-set", "subject_id": "a"},
        {"subject": "second-set", "at": datetime(2026, 3, 2, 23, 59, 59, tzinfo=UTC)},
        {"subject": "third-set", "at": datetime(2026, 3, 3, tzinfo=UTC), "action": "set.deleted"},
    )
    for query, expected in {
        "action=&since=&until=&q=": {"first-set", "second-set", "third-set"},
        "since=2026-03-02&until=2026-03-02": {"second-set"},
        "action=set.deleted": {"third-set"},
        "subject=a": {"first-set"},
        "q=SECOND": {"second-set"},
        "q=absent": set(),
    }.items():
        exported = client.get(f"/audit/export?format=json&{query}").json()
        assert {event["subject"] for event in exported} == expected
        assert set(re.findall(r"\w+-set\b", client.get(f"/audit?{query}").text)) == expected


@on_both_databases
def test_every_search_ignores_the_case_of_accented_letters(team):
    admin = team.client("admin", "ÉQUIPE rouge")
    admin.post("/api/sets", json={"name": "ÉQUIPE bleue", "files": {}}).raise_for_status()
    for page, name in {"audit": "bleue", "library": "bleue", "settings/people": "rouge"}.items():
        found, missed = (
            admin.get(f"/{page}", params={"q": text}).text.count(f"ÉQUIPE {name}")
            for text in (f"équipe {name}", "absent")
        )
        assert found > missed, page


def test_the_page_stays_short_while_the_export_has_everything(server, client):
    add_events(server, *({"subject": f"event-{index}"} for index in range(2001)))
    assert client.get("/audit").text.count("event-") == 50
    assert "event-1950" in client.get("/audit?before=1952").text
    exported = client.get("/audit/export?format=json").json()
    assert [event["id"] for event in exported] == list(range(2001, 0, -1))


def test_no_cell_of_the_csv_is_a_formula(server, client):
    names = {"=1+1": "'=1+1", " @SUM(1)": "' @SUM(1)", "a;-1": "a;'-1", 'ação, "x"': 'ação, "x"'}
    add_events(server, *({"subject": name} for name in names))
    text = client.get("/audit/export").content.decode("utf-8-sig")
    assert {row["subject"] for row in csv.DictReader(io.StringIO(text))} == set(names.values())


@on_both_databases
def test_paging_misses_no_event_where_replicas_clocks_differ(server, client):
    add_events(server, *({"at": datetime(2026, 3, 1 + n % 3, tzinfo=UTC)} for n in range(1500)))
    exported = client.get("/audit/export?format=json").json()
    assert sorted(event["id"] for event in exported) == list(range(1, 1501))


def test_days_are_those_of_the_readers_time_zone(server, client, new_page):
    add_events(server, {"subject": "late-set", "at": datetime(2026, 3, 3, 1, 30, tzinfo=UTC)})
    page = server.sign_in(new_page(base_url=server.url, timezone_id="America/Sao_Paulo"))
    page.goto("/audit")
    page.get_by_label("to", exact=True).fill("2026-03-02")
    expect(page.locator("#results")).to_contain_text("1 event, by days in America/Sao_Paulo")
    assert "late-set" not in client.get("/audit?until=2026-03-02").text


@pytest.mark.parametrize("query", ["zone=Mars/Olympus", "zone=../../etc", "since=0001-01-01"])
def test_a_zone_or_day_that_cannot_be_is_refused(client, query):
    assert client.get(f"/audit?{query}").status_code == 422


@on_both_databases
def test_a_push_is_found_by_any_of_its_targets(server, client):
    def push(subject, **targets):
        details = {"targets": list(targets), "target_ids": list(targets.values())}
        return {"subject": subject, "action": "deploy.started", "details": details}

    add_events(server, push("first-set", Dev=1, Shop=12), push("second-set", Dev=1))
    for query, expected in {
        "q=shop": {"first-set"},
        "subject=target/12": {"first-set"},
        "subject=target/1": {"first-set", "second-set"},
        "subject=target/2": set(),
    }.items():
        exported = client.get(f"/audit/export?format=json&{query}").json()
        assert {event["subject"] for event in exported} == expected


def test_blocking_a_person_is_recorded_as_that(team):
    person = team.user("author")
    admin = team.client("admin")
    admin.post(f"/settings/people/{person.id}/role", data={"role": "none"})
    (event,) = admin.get("/audit/export?format=json&action=person.blocked").json()
    assert (event["subject"], event["details"]) == ("author", {"was": "author"})
