import csv
import io
import re
from datetime import UTC, datetime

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
