"""A drift check of many targets, against the same requests one after another.

Run: python -m benchmarks.drift [TARGETS]...
"""

import subprocess
import sys
import time
from pathlib import Path

from hookwright.agent_api.client import Client, at_once
from hookwright.deploy.drift import drift_of
from hookwright.deploy.records import PushOptions
from hookwright.deploy.snapshot import survey
from hookwright.deploy.wanted_set import WantedSet
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.kinds import KINDS

LATENCY_MS = 100
HOOKS = "---\n".join(
    f"{{name: gate-{n}, eventType: Stop, hook: {{prompt: Check rule {n}. $ARGUMENTS}}}}\n"
    for n in range(5)
)


def measure(emulator_url: str, count: int) -> None:
    urls = [f"{emulator_url}/agents/agent-{n}" for n in range(count)]
    hook_set = read_hook_set({"hooks.yaml": HOOKS})
    documents = hook_set.documents
    with Client() as client:
        at_once(
            lambda url: [client.agent(url).put(d.kind, d.name, d.body()) for d in documents], urls
        )

    with Client() as client:
        started = time.perf_counter()
        wanted = WantedSet(hook_set, PushOptions())
        states = {drift_of(wanted, "", each).state for each in survey(client, urls)}
        together = time.perf_counter() - started
    assert states == {"in_sync"}

    with Client() as client:
        started = time.perf_counter()
        for url in urls:
            for kind in KINDS:
                client.agent(url).documents(kind)
        in_turn = time.perf_counter() - started
    print(f"{count} targets: {together:.2f} s, in turn {in_turn:.2f} s, {in_turn / together:.1f}x")


if __name__ == "__main__":
    program = Path(sys.executable).with_name("hookwright")
    command = [program, "emulator", "--port", "0", "--latency", str(LATENCY_MS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as emulator:
        try:
            url = emulator.stdout.readline().strip()
            for count in sys.argv[1:] or (30, 300):
                measure(url, int(count))
        finally:
            emulator.terminate()
