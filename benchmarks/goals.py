"""Previews and the start-up of lint, with bundled guards and 15 targets."""

import http.client
import json
import statistics
import subprocess
import sys
import threading
import time

from benchmarks import inputs
from benchmarks.product import median, product, seconds


def preview(server):
    # httpx would add more to the empty route than the server takes, and flatter the ratio.
    connection = http.client.HTTPConnection(server.url.removeprefix("http://"))
    headers = {"Authorization": f"Bearer {server.key}", "Content-Type": "application/json"}

    def request(method, path, body=None):
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        assert (response.status, bool(response.read())) == (200, True)

    files = inputs.mixed(20) | inputs.project(inputs.FIFTEEN_TARGETS)
    text = files[inputs.AGENT_FILE]

    def keystroke(number):
        """In each hook in turn, so that prompts and long scripts count alike."""
        from_here = [i for i in range(len(text)) if text.startswith(": |\n", i)][number % 20]
        end = text.index("\n", from_here + 4)
        typed = f"{text[:end]}\n          # {inputs.word()}{text[end:]}"
        edited = files | {inputs.AGENT_FILE: typed}
        draft = {"files": edited, "file": inputs.AGENT_FILE, "hook": number % 20}
        body = json.dumps({"draft": draft, "actions": []}).encode()
        return seconds(lambda: request("POST", "/workbench/edit", body))

    keystroke(0)
    pairs = [(median(lambda: request("GET", "/healthz"), 5), keystroke(n)) for n in range(200)]
    empty, idle = map(statistics.median, zip(*pairs, strict=True))
    print(f"preview of 20 hooks  {idle * 1000:.1f} ms, {idle / empty:.0f}x an empty route")

    cases = inputs.suite(8000)
    suite = threading.Thread(target=lambda: server.post("/api/test", json={"files": cases}))
    suite.start()
    time.sleep(2)
    busy = statistics.median(map(keystroke, range(100)))
    assert suite.is_alive()
    suite.join()
    print(f"  during a suite     {busy * 1000:.1f} ms, {busy / idle:.1f}x its idle time")


def lint_start(server):
    files = inputs.guards(1) | inputs.project(inputs.FIFTEEN_TARGETS)
    files["shell.yaml"] = inputs.scripts(1, "bash")[inputs.AGENT_FILE].replace("triage", "shell")
    folder = server.write(files)
    imports = [sys.executable, "-c", "from pydantic import BaseModel; import yaml, typer"]
    pairs = [
        (seconds(lambda: server.command("lint", folder)), seconds(lambda: subprocess.run(imports)))
        for _ in range(15)
    ]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    print(f"lint of a project    {ours * 1000:.0f} ms, {ours / bare:.1f}x the bare imports")


def main():
    with product() as server:
        preview(server)
        lint_start(server)


if __name__ == "__main__":
    main()
