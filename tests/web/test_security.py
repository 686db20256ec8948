import pytest

from hookwright.web.rendering import local_path
from hookwright.web.security import MAX_BODY_BYTES, MAX_FORM_BYTES
from tests.web.servers import TEAM

NEW = {"name": "Guards", "files": {}}


def test_the_link_trades_its_key_for_a_cookie_and_drops_it_from_the_address(server):
    browser, key = server.anonymous(), server.settings.access_key.get_secret_value()
    assert browser.get("/library", params={"key": "wrong é"}).status_code == 401
    opened = browser.get("/library", params={"q": "x", "key": key})
    assert opened.headers["location"].partition("#")[0] == "/library?q=x"
    assert "HttpOnly" in opened.headers["set-cookie"]
    assert browser.get("/library").status_code == 200


def test_the_key_given_to_the_browser_works_once(server):
    server.app.state.single_use_keys.add("once")
    assert [server.anonymous().get("/library?key=once").status_code for _ in "12"] == [303, 401]


@pytest.mark.parametrize(("mode", "status"), [("server", 200), ("team", 401)])
def test_the_key_is_a_bearer_token_on_a_personal_server_only(request, mode, status):
    server = request.getfixturevalue(mode)
    bearer = {"Authorization": f"Bearer {server.settings.access_key.get_secret_value()}"}
    assert server.anonymous().get("/api/sets", headers=bearer).status_code == status


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test", "a/b", "localhost:99999"])
def test_a_foreign_host_name_is_refused_except_by_the_health_check(client, host):
    assert client.get("/library", headers={"Host": host}).status_code == 400
    assert client.get("/healthz", headers={"Host": host}).status_code == 200


def test_other_sites_may_only_link_here(server, client):
    for foreign in (
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert client.post("/api/sets", json=NEW, headers=foreign).status_code == 403
    assert client.get("/api/sets").json()["items"] == []
    assert client.post("/api/sets", json=NEW, headers={"Origin": server.url}).status_code == 201
    for destination, status in (("document", 200), ("iframe", 403), ("empty", 403)):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        assert client.get("/library", headers=headers).status_code == status


def test_every_response_has_a_strict_policy_with_a_fresh_nonce(client):
    paths = ("/library", "/missing", "/api/sets", "/static/app.css")
    policies = {client.get(path).headers["content-security-policy"] for path in paths}
    assert len(policies) == len(paths)
    assert all("script-src 'self';" in policy and "unsafe" not in policy for policy in policies)


def test_behind_a_tls_proxy_the_cookie_is_secure_and_the_public_name_works(start_server):
    server = start_server(**TEAM, public_url="https://Hooks.example.test/")
    cookie = f"__Host-hookwright-session={server.cookies()['hookwright-session']}"
    public = {"Host": "hooks.example.test", "Origin": "https://hooks.example.test"}
    proxy = server.anonymous(headers=public | {"Cookie": cookie})
    created = proxy.post("/api/sets", json=NEW)
    assert created.status_code == 201 and "strict-transport-security" in created.headers
    assert proxy.get("/library/").headers["location"] == "https://hooks.example.test/library"
    assert "Secure" in proxy.post("/sign-out").headers["set-cookie"]


def test_an_oversized_body_is_refused_whether_or_not_it_says_its_size(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        refused = client.post("/api/sets", content=content)
        assert (refused.status_code, refused.json()["error"]["status"]) == (413, 413)


@pytest.mark.parametrize("path", ["//other.test", "/\\other.test", "/\t/other.test", "https://x"])
def test_a_return_address_never_leaves_the_server(path):
    assert local_path(path) == "/"


def test_a_failure_is_a_page_a_line_of_text_or_json_as_the_caller_needs(client):
    page = client.get("/sets/missing/history")
    toast = client.get("/sets/missing/history", headers={"HX-Request": "true"})
    api = client.get("/api/sets/missing")
    assert page.status_code == toast.status_code == api.status_code == 404
    assert toast.text.startswith("No hook set") and f"<p>{toast.text}</p>" in page.text
    assert api.json() == {"error": {"status": 404, "message": toast.text, "details": {}}}


def test_a_large_form_is_refused_before_it_is_decoded(client):
    form = {"content-type": "application/x-www-form-urlencoded"}
    large = b"label=" + b"%22" * (MAX_FORM_BYTES // 3)
    assert client.post("/settings/tokens", content=large, headers=form).status_code == 413
    assert client.post("/settings/tokens", content=iter([b"a=b"]), headers=form).status_code == 411


def test_a_crash_shows_a_reference_and_keeps_its_cause_in_the_log(server, client, caplog):
    with server.database.engine.begin() as connection:
        connection.exec_driver_sql("DROP TABLE hook_sets")
    crashed = client.get("/api/sets", params={"q": "private words"})
    assert crashed.status_code == 500 and "hook_sets" not in crashed.text
    assert caplog.records[-1].fields["reference"] in crashed.text
    assert "no such table" in caplog.text and "private" not in caplog.text
