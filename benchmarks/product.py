"""The installed product in processes of its own: a server, an emulator and the command."""

import os
import secrets
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil

from tests.databases import free_port
from tests.support import wait_until

PROGRAM = Path(sys.executable).with_name("hookwright")


def seconds(run):
    started = time.perf_counter()
    run()
    return time.perf_counter() - started


def median(run, rounds):
    return statistics.median(seconds(run) for _ in range(rounds))


def written(parent, files):
    """A new folder with these files."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
    return folder


@contextmanager
def running(*arguments, env=None):
    port = free_port()
    command = [PROGRAM, *arguments, "--port", str(port)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, env=os.environ | (env or {}), **quiet) as process:

        def answers():
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/healthz", verify=False)

        try:
            wait_until(answers)
            yield process, f"http://127.0.0.1:{port}"
        finally:
            process.terminate()


@dataclass
class Product:
    folder: Path
    process: psutil.Process
    url: str
    key: str
    client: httpx.Client

    def post(self, path, **body):
        response = self.client.post(path, **body)
        assert response.status_code < 400, response.text
        assert "event: refused" not in response.text, response.text
        return response

    def write(self, files):
        return written(self.folder, files)

    def command(self, *arguments, exits=(0,)):
        result = subprocess.run([PROGRAM, *arguments], cwd=self.folder, capture_output=True)
        assert result.returncode in exits, result


@contextmanager
def product():
    key = secrets.token_hex(16)
    with (
        tempfile.TemporaryDirectory() as folder,
        running(
            "serve", "--no-browser", "--data-dir", folder, env={"HOOKWRIGHT_ACCESS_KEY": key}
        ) as (process, url),
        httpx.Client(
            base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=600
        ) as client,
    ):
        yield Product(Path(folder), process, url, key, client)
