import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from hookwright.errors import HookwrightError
from hookwright.settings import Settings, load_settings
from tests.databases import free_port
from tests.web.servers import TEAM

SHARED = TEAM | {"public_url": "https://hooks.example.test"}


def test_serve_prints_a_working_link_and_logs_json_without_its_key(tmp_path):
    command = [Path(sys.executable).with_name("hookwright"), "serve", "--port", "0", "--no-browser"]
    env = os.environ | {"HOOKWRIGHT_DATA_DIR": str(tmp_path), "HOOKWRIGHT_LOG_LEVEL": "debug"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, **pipes) as server:
        try:
            link = httpx.URL(server.stdout.readline().strip())
            with httpx.Client(follow_redirects=True) as browser:
                assert browser.get(link.copy_with(path="/library")).status_code == 200
        finally:
            server.send_signal(signal.SIGINT)
        _, log = server.communicate()
    assert link.host == "127.0.0.1" and link.params["key"] not in log
    assert [json.loads(line)["status"] for line in log.splitlines()[1:]] == [303, 200]


def test_a_port_in_use_is_explained(hookwright, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = hookwright("serve", "--port", taken.getsockname()[1], "--data-dir", tmp_path)
    assert result.returncode == 2 and "Try another with --port" in result.stderr


def test_an_unreachable_database_stops_the_start_without_showing_its_password(hookwright):
    url = f"postgresql://user:private@127.0.0.1:{free_port()}/name"
    result = hookwright("serve", "--port", 0, env={"HOOKWRIGHT_DATABASE_URL": url})
    assert result.returncode == 2 and "Cannot use the database" in result.stderr
    assert "private" not in result.stderr


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"port": "eighty"}, "HOOKWRIGHT_PORT"),
        ({"host": "0.0.0.0"}, "Set HOOKWRIGHT_PUBLIC_URL"),
        ({"access_key": "private"}, "at least 16"),
        ({"database_url": "mysql://user:private@host"}, "must start with postgresql"),
        ({"oidc_client_id": "id"}, "needs HOOKWRIGHT_OIDC_ISSUER"),
        (SHARED | {"admins": ""}, "needs HOOKWRIGHT_ADMINS"),
        (SHARED | {"unconfined": "true"}, "never runs scripts unconfined"),
        (SHARED | {"public_url": "http://hooks.example.test"}, "must start with https"),
        (SHARED | {"public_url": "https://example.test/hooks"}, "no path"),
        (SHARED | {"oidc_issuer": "login.example.test"}, "HOOKWRIGHT_OIDC_ISSUER: must"),
    ],
)
def test_bad_settings_are_named_and_their_values_are_not(monkeypatch, values, message):
    for name, value in values.items():
        monkeypatch.setenv(f"HOOKWRIGHT_{name.upper()}", value)
    with pytest.raises(HookwrightError, match=message) as caught:
        load_settings()
    assert "private" not in str(caught.value)


def test_every_setting_is_described():
    assert all(field.description for field in Settings.model_fields.values())
