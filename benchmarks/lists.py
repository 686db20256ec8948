"""List pages with 1,000 hook sets and 100,000 events, against the same pages with a tenth.

python -m benchmarks.lists
"""

import statistics
import tempfile
from contextlib import ExitStack
from datetime import timedelta

from sqlalchemy import insert

from hookwright.workspace import hook_sets
from hookwright.workspace.audit import Event
from hookwright.workspace.tables import now
from tests.databases import postgres_cluster
from tests.web.servers import Server

PAGES = (
    "/library",
    "/library?q=absent",
    "/library?tag=prod",
    "/sets/{set_id}/history",
    "/audit",
    "/audit?before=100",
    "/audit?action=set.deleted",
    "/audit?subject={set_id}",
    "/audit?until={first_day}",
    "/audit?since={first_day}",
    "/audit?q=absent",
)


def fill(server, size):
    """`size` hook sets, one of them with `size` revisions, and 100 events for each."""
    user, start = server.user(), now() - timedelta(minutes=100 * size)
    event = {"actor_id": user.id, "actor": user.name, "action": "set.saved", "details": {}}
    events = [
        event | {"at": start + timedelta(minutes=n), "subject": f"Set {n % size}", "subject_id": ""}
        for n in range(100 * size)
    ]
    with server.database.session() as db:
        db.execute(insert(Event), events)
        for n in range(size):
            set_id = hook_sets.create(db, user, f"Set {n}", {"guard.yaml": "0"}, ["prod"]).id
        for n in range(1, size):
            hook_sets.save(db, user, set_id, n, {"guard.yaml": str(n)})
        if db.get_bind().dialect.name == "postgresql":  # As its autovacuum soon would.
            db.connection().exec_driver_sql("ANALYZE")
            db.commit()
    return {"set_id": set_id, "first_day": (start + timedelta(hours=2)).date()}


def main():
    with ExitStack() as stack:
        new_database = stack.enter_context(postgres_cluster())
        for name, url in (("SQLite", lambda: None), ("PostgreSQL", new_database)):
            sides = []
            for size in (100, 1000):
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                server = Server(stack, {"data_dir": folder, "database_url": url()})
                sides.append((server.client(), fill(server, size)))
            print(name)
            for page in PAGES:
                rounds = [
                    [
                        client.get(page.format(**ids)).raise_for_status().elapsed.total_seconds()
                        for client, ids in sides
                    ]
                    for _ in range(15)
                ]
                small, large = map(statistics.median, zip(*rounds, strict=True))
                print(f"  {page:28} {large * 1000:6.1f} ms  {large / small:4.1f}x")


if __name__ == "__main__":
    main()
