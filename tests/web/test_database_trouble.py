from sqlalchemy import event


def test_a_full_database_is_named_and_recovers(server, client):
    engine = server.database.engine

    def allow_no_growth(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    large = {"name": "Large", "files": {"notes.md": "x" * 500_000}}
    event.listen(engine, "checkout", allow_no_growth)
    refused = client.post("/api/sets", json=large)
    assert refused.status_code == 503
    assert "database is full" in refused.json()["error"]["message"]

    event.remove(engine, "checkout", allow_no_growth)
    engine.dispose()
    assert client.post("/api/sets", json=large).status_code == 201
    assert len(client.get("/api/sets").json()["items"]) == 1
