"""People edit, save and simulate on two replicas, which are killed with -9 on the way.

    python -m benchmarks.load [--users 50] [--seconds 60] [--kills 2]

Runs on SQLite and on a throw-away PostgreSQL, and exits with 1 on any 5xx, lost save or wrong turn.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx

from hookwright.identity import accounts, credentials
from hookwright.settings import Settings
from hookwright.workspace import hook_sets
from hookwright.workspace.database import open_database
from hookwright.workspace.revisions import Revision
from tests.databases import free_port, postgres_cluster
from tests.support import wait_until
from tests.web.servers import TEAM

PEOPLE_PER_SET = 5
SHARED_FILE = "shared.yaml"
HOOK = """\
# {note}
hooks:
  Stop:
    - type: command
      script: |
        #!/usr/bin/env python3
        import json, sys
        done = json.load(sys.stdin)["final_output"].endswith("DONE")
        print(json.dumps({{"ok": done, "reason": "End with DONE."}}))
"""


@dataclass
class Tally:
    statuses: list[int] = field(default_factory=list)
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    acknowledged: list[tuple[str, int, str, str]] = field(default_factory=list)
    turns_right: list[bool] = field(default_factory=list)
    lost: int = 0


class Replica:
    def __init__(self, settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        settings = settings | {"port": port, "log_level": "warning"}
        self.env = os.environ | {f"HOOKWRIGHT_{k.upper()}": str(v) for k, v in settings.items()}
        self.start()

    def start(self):
        program = Path(sys.executable).with_name("hookwright")
        self.process = subprocess.Popen([program, "serve"], env=self.env)

    def is_up(self):
        assert self.process.poll() is None, "a replica did not start"
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", verify=False).is_success

    def kill(self):
        self.process.kill()
        self.process.wait()


def work(number, secret, set_id, replicas, tally, stop):
    """One person: opens a shared hook set, edits a file, saves, and tries the hook."""
    dice = random.Random(number)

    def ask(step, method, path, **body):
        response = client.request(method, dice.choice(replicas).url + path, **body)
        tally.statuses.append(response.status_code)
        tally.seconds[step].append(response.elapsed.total_seconds())
        return response

    def chat(files):
        message = {"draft": {"files": files}, "prompt": "What is 2+2?"}
        script = {"player": "scripted", "replies": "4\n---\n4 DONE"}
        turn = ask("chat", "POST", "/workbench/chat", json=message | script).raise_for_status()
        return "It took 1 rejection." in turn.text

    def simulate(files):
        body = {"files": files, "replies": ["4", "4 DONE"]}
        turn = ask("simulate", "POST", "/api/simulate", json=body).raise_for_status().json()
        return (turn["outcome"], turn["rejections"]) == ("passed", 1)

    def edit():
        opened = ask("open", "GET", f"/api/sets/{set_id}").raise_for_status().json()
        stop.wait(dice.uniform(0, 0.5))
        path = SHARED_FILE if dice.random() < 0.2 else f"author-{number}.yaml"
        text = HOOK.format(note=dice.getrandbits(64))
        body = {"base": opened["revision"], "files": opened["files"] | {path: text}}
        saved = ask("save", "POST", f"/api/sets/{set_id}/revisions", json=body)
        if saved.is_success:
            tally.acknowledged.append((set_id, saved.json()["number"], path, text))
        tally.turns_right.append(dice.choice([chat, simulate])({path: text}))
        ask("library", "GET", "/library")

    cookies = {"hookwright-session": secret}
    with httpx.Client(cookies=cookies, timeout=60, verify=False) as client:
        while not stop.is_set():
            try:
                edit()
            except (httpx.NetworkError, httpx.RemoteProtocolError, httpx.HTTPStatusError):
                stop.wait(0.2)  # A replica has just been killed, or the status is in the tally.


def prepare(db, settings, users):
    """Each person's session and hook set."""
    for number in range(users):
        person = accounts.admit(db, settings, {"sub": f"author {number}", "roles": ["author"]})
        if number % PEOPLE_PER_SET == 0:
            hook_set = hook_sets.create(db, person, f"Set {number}", {})
        yield number, credentials.start_session(db, settings, person, "Load"), hook_set.id


def count_lost(db, acknowledged):
    """Saves that are not stored, or that a save of another file undid."""
    lost = 0
    for set_id, number, path, text in acknowledged:
        stored = db.get(Revision, (set_id, number))
        # Where two people created the shared file at once, it holds the notes of both.
        stored_lines = stored.files.get(path, "").splitlines() if stored else []
        is_kept = set(text.splitlines()) <= set(stored_lines)
        lost += not is_kept or stored.changed != [path]
    return lost


def run(storage, users, seconds, kills):
    values = TEAM | storage | {"public_url": "http://127.0.0.1"}
    settings, tally, stop = Settings(**values), Tally(), threading.Event()
    replicas = [Replica(values), Replica(values)]  # Both find an empty database and migrate it.
    try:
        wait_until(lambda: all(replica.is_up() for replica in replicas), 90)
        with closing(open_database(settings)) as database, database.session() as db:
            people = list(prepare(db, settings, users))
        with ThreadPoolExecutor(users) as pool:
            try:
                working = [pool.submit(work, *each, replicas, tally, stop) for each in people]
                for kills_left in range(kills, -1, -1):
                    so_far = len(tally.turns_right)
                    wait_until(lambda: len(tally.turns_right) > so_far, 90)  # noqa: B023
                    time.sleep(seconds / (kills + 1))
                    for replica in replicas:
                        replica.kill()
                        if kills_left:
                            replica.start()
            finally:
                stop.set()
        for person in working:
            person.result()
    finally:
        for replica in replicas:
            replica.kill()
    with closing(open_database(settings)) as database, database.session() as db:
        tally.lost = count_lost(db, tally.acknowledged)
    return tally


def report(name, tally):
    statuses = dict(sorted(Counter(tally.statuses).items()))
    print(f"{name}: {len(tally.acknowledged)} saves acknowledged, {tally.lost} lost; {statuses}")
    print(f"  {sum(tally.turns_right)} of {len(tally.turns_right)} turns ended as they should")
    for step, seconds in tally.seconds.items():
        cuts = statistics.quantiles(seconds, n=100)
        print(f"  {step:9} median {cuts[49] * 1000:5.0f} ms, p99 {cuts[98] * 1000:5.0f} ms")
    return not tally.lost and all(tally.turns_right) and max(statuses) < 500


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--users", 50), ("--seconds", 60), ("--kills", 2)):
        parser.add_argument(name, type=int, default=default)
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as folder, postgres_cluster(durable=True) as new_database:
        sqlite = {"data_dir": folder}
        storages = {"SQLite": sqlite, "PostgreSQL": sqlite | {"database_url": new_database()}}
        passed = [report(name, run(storage, **options)) for name, storage in storages.items()]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
