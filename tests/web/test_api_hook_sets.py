from tests.databases import on_both_databases

NEW = {"name": "Guards", "files": {"guard.yaml": "one"}, "tags": ["prod"]}


@on_both_databases
def test_a_hook_set_from_creation_to_undeletion(team):
    author = team.client("author")
    path = f"/api/sets/{author.post('/api/sets', json=NEW).json()['id']}"
    edit = {"base": 1, "files": {"guard.yaml": "två 🙂"}, "message": "Second"}
    assert author.post(f"{path}/revisions", json=edit).json()["number"] == 2
    assert author.patch(path, json={"name": "Renamed"}).json()["tags"] == ["prod"]
    assert author.post(f"{path}/revisions/1/restore").json()["files"] == NEW["files"]
    assert author.get(f"{path}/revisions/2").json()["files"] == edit["files"]
    assert [row["number"] for row in author.get(f"{path}/revisions").json()["items"]] == [3, 2, 1]

    copy = team.client("deployer").post(f"{path}/duplicate").json()
    assert (copy["name"], copy["owner"]["name"]) == ("Copy of Renamed", "deployer")
    author.delete(path)
    assert author.get(path).status_code == 410
    assert [row["id"] for row in author.get("/api/sets").json()["items"]] == [copy["id"]]
    author.post(f"{path}/undelete")
    assert author.get(path).json()["files"] == NEW["files"]


def test_the_second_of_two_clashing_saves_gets_the_other_side(client):
    path = f"/api/sets/{client.post('/api/sets', json=NEW).json()['id']}/revisions"
    client.post(path, json={"base": 1, "files": {"guard.yaml": "first"}})
    second = client.post(path, json={"base": 1, "files": {"guard.yaml": "second"}})
    assert second.status_code == 409
    assert second.json()["error"]["details"] == {
        "revision": 2,
        "files": {"guard.yaml": "first"},
        "paths": ["guard.yaml"],
    }


@on_both_databases
def test_bad_input_is_refused_in_the_one_error_shape(client):
    path = f"/api/sets/{client.post('/api/sets', json=NEW).json()['id']}"
    huge = 10**30
    for method, address, body in [
        ("POST", "/api/sets", b"{"),
        ("POST", "/api/sets", b"\xff\xfe"),
        ("POST", "/api/sets", b"[" * 100_000),
        ("POST", "/api/sets", b'{"name": "a", "files": {}, "\\ud800": 1}'),
        ("POST", "/api/sets", b'{"name": "\\u0000", "files": {}}'),
        ("POST", "/api/sets", b'{"name": "a", "files": {"\\ud800": ""}}'),
        ("POST", "/api/sets", b'{"name": "a", "files": {}, "tags": ["a,b"]}'),
        ("POST", f"{path}/revisions", b'{"base": %d, "files": {}}' % huge),
        ("GET", f"{path}/revisions/{huge}", None),
        ("GET", f"/api/sets?owner={huge}", None),
        ("GET", "/api/sets?after=nonsense", None),
        ("GET", "/api/sets/%00", None),
        ("PUT", path, None),
    ]:
        headers = {"Content-Type": "application/json"}
        refused = client.request(method, address, content=body, headers=headers)
        assert 400 <= refused.status_code < 500, (address, body)
        assert refused.json()["error"]["status"] == refused.status_code


def test_the_openapi_document_and_its_page_cover_the_api_and_nothing_else(client):
    paths = client.get("/api/openapi.json").json()["paths"]
    page = client.get("/api/docs").text
    assert all(path.startswith("/api/") and path in page for path in paths)
    assert paths["/api/sets"]["post"]["x-role"] == "author"
    assert set(paths["/api/sets"]["post"]["responses"]) == {"201", "4XX"}


def test_saves_to_different_parts_of_one_file_are_merged_with_its_line_endings(client):
    text = "\ufeffname: a\r\ninstructions: Hi\r\nhandoffDescription: Old\r\nhooks: {}\r\n"
    created = client.post("/api/sets", json={"name": "Guards", "files": {"a.yaml": text}}).json()
    path = f"/api/sets/{created['id']}/revisions"

    client.post(path, json={"base": 1, "files": {"a.yaml": text.replace("Hi", "Hello")}})
    second = client.post(path, json={"base": 1, "files": {"a.yaml": text.replace("Old", "New")}})

    assert second.json()["files"] == {"a.yaml": text.replace("Hi", "Hello").replace("Old", "New")}
