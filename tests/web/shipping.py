"""Drives deploys over HTTP, against an emulator that the test controls."""

import json

import pytest

from hookwright.emulator.server import running
from hookwright.emulator.state import Emulator, agent_url
from tests.deploy.bodies import command, hook
from tests.support import wait_until


@pytest.fixture
def emulator():
    with running(made := Emulator()) as made.url:
        yield made


def files(definition=None, verdict="pass", **properties):
    case = {"name": "an answer", "answer": "4", "expect": {"verdicts": {"gate": verdict}}}
    return {
        "gate.json": json.dumps(hook(definition=definition or command(), **properties)),
        "gate.test.yaml": json.dumps({"cases": [case]}),
    }


def live(emulator, name):
    stored = emulator.agent(name).documents["GlobalHook"].get("gate")
    return stored and stored["properties"]["hook"]


class Person:
    def __init__(self, http):
        self.http = http

    def post(self, path, **body):
        reply = self.http.post(f"/api{path}", json=body)
        assert reply.is_success, reply.text
        return reply.json()

    def refused(self, path, **body):
        reply = self.http.post(f"/api{path}", json=body)
        assert reply.is_client_error, reply.text
        return reply.json()["error"]["message"]

    def add_target(self, emulator, name, **details):
        form = {"address": agent_url(emulator.url, name), "environment": name} | details
        reply = self.http.post("/settings/targets", data=form)
        assert reply.status_code == 303, reply.text
        return int(reply.headers["location"].partition("=")[2])

    def create(self, files, name="Gate"):
        return self.post("/sets", name=name, files=files)["id"]

    def save(self, set_id, files):
        base = self.http.get(f"/api/sets/{set_id}").json()["revision"]
        return self.post(f"/sets/{set_id}/revisions", base=base, files=files)

    def plan(self, set_id, *targets, **options):
        return self.post(f"/sets/{set_id}/plans", targets=targets, **options)["id"]

    def deploy(self, deploy_id):
        return self.http.get(f"/api/deploys/{deploy_id}").json()

    def outcome(self, deploy_id):
        wait_until(lambda: self.deploy(deploy_id)["state"] != "running")
        deploy = self.deploy(deploy_id)
        assert self.http.get(f"/deploys/{deploy_id}").status_code == 200
        return deploy["state"], [each["status"] for each in deploy["targets"]]

    def start(self, deploy_id):
        self.post(f"/deploys/{deploy_id}/start")
        return self.outcome(deploy_id)

    def push(self, set_id, *targets, **options):
        deploy_id = self.plan(set_id, *targets, **options)
        assert self.start(deploy_id)[0] == "stored"
        return deploy_id

    def roll_back(self, deploy_id, reason=""):
        return self.outcome(self.post(f"/deploys/{deploy_id}/rollback", reason=reason)["id"])

    def states(self, set_id):
        return [each["state"] for each in self.post(f"/sets/{set_id}/drift")]
