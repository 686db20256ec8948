import copy
import itertools
import json

import pytest

from hookwright.agent_api.client import Client
from hookwright.agent_api.connection import RetryPolicy
from hookwright.deploy.apply import roll_out
from hookwright.deploy.journal_file import JournalFile
from hookwright.deploy.plan import Planner
from hookwright.deploy.records import Delivery, PushOptions, PushTarget
from hookwright.deploy.rollback import plan_rollback
from hookwright.emulator.server import running
from hookwright.emulator.state import Emulator, agent_url
from hookwright.spec.hook_set import read_hook_set


class Site:
    """A fresh emulated agent, and the ways to push to it."""

    def __init__(self, agent, url, client, journal):
        self.agent, self.url, self.client, self.journal = agent, url, client, journal

    def seed(self, *bodies):
        for body in bodies:
            self.client.agent(self.url).put(body["type"], body["name"], body)

    def state(self):
        return copy.deepcopy(self.agent.documents)

    def live(self, name):
        documents = self.agent.documents
        return (documents["GlobalHook"] | documents["ExtendedAgent"])[name]["properties"]

    def plan(self, *bodies, environment="", **options):
        files = {f"{n}.json": json.dumps(body) for n, body in enumerate(bodies)}
        target = PushTarget(url=self.url, environment=environment)
        return Planner(read_hook_set(files), PushOptions(**options)).plan(self.client, [target])[0]

    def apply(self, plan):
        return self.resume(Delivery(plan=plan))

    def resume(self, delivery):
        roll_out(self.client, [delivery], self.journal)
        return delivery

    def push(self, *bodies, **options):
        return self.apply(self.plan(*bodies, **options))

    def roll_back(self, delivery, force=False):
        return self.apply(plan_rollback(self.client, delivery, force))


@pytest.fixture(scope="session")
def served():
    emulator = Emulator(page_size=2)
    with running(emulator) as url:
        yield emulator, url, itertools.count()


@pytest.fixture
def waits():
    return []


@pytest.fixture
def new_site(served, waits, tmp_path):
    emulator, url, numbers = served

    def make():
        name = f"agent-{next(numbers)}"
        return Site(emulator.agent(name), agent_url(url, name), client, journal)

    journal = JournalFile(tmp_path / "journal.jsonl")
    with Client(pytest.fail, RetryPolicy(timeout=1, sleep=waits.append)) as client:
        yield make


@pytest.fixture
def site(new_site):
    return new_site()
