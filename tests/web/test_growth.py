"""Cost grows no faster than a hook set. Calls and bytes are counted, so no clock is involved."""

import cProfile
import pstats

import pytest
from fastapi import Request

from hookwright.builder import importing
from hookwright.builder.draft import Draft
from hookwright.spec.archive import pack
from hookwright.suites.plans import plan_from_files
from hookwright.web.draft_view import edit_response

SMALL, LARGE = 30, 300


def repository(agents):
    files = {}
    for n in range(agents):
        files[f"{n}/agent.yaml"] = (
            f"api_version: azuresre.ai/v2\nkind: ExtendedAgent\nmetadata: {{name: agent-{n:03}}}\n"
            "spec: {instructions: Help., handoffs: [], hooks: {Stop: [{prompt: Is it done?}]}}\n"
        )
        files[f"{n}/a.test.yaml"] = (
            "hooks: [agent.yaml]\ncases: [{name: a, replies: [Done.], expect: {outcome: passed}}]\n"
        )
    return files


def import_zip(files):
    importing.add(Draft({}), importing.gather({"a.zip": pack(files)}))


def calls(work, agents):
    profile = cProfile.Profile()
    profile.runcall(work, repository(agents))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("work", [import_zip, plan_from_files])
def test_ten_times_the_files_take_ten_times_the_calls(work):
    work(repository(1))  # What is imported or compiled on first use would flatter the ratio.

    assert calls(work, LARGE) < 10.5 * calls(work, SMALL)


@pytest.mark.parametrize("opened", ["0/agent.yaml", "0/a.test.yaml"])
def test_ten_times_the_files_take_ten_times_the_calls_on_each_keystroke(server, opened):
    request = Request({"type": "http", "app": server.app, "state": {"csp_nonce": ""}})

    def show(files):
        draft = Draft(files, opened)
        edit_response(request, draft, draft)

    show(repository(1))

    assert calls(show, LARGE) < 10.5 * calls(show, SMALL)


def test_ten_times_the_agents_take_ten_times_the_bytes_on_each_keystroke(server):
    def size(agents):
        edit = {"draft": {"files": repository(agents), "file": "0/agent.yaml"}, "actions": []}
        return len(server.client().post("/workbench/edit", json=edit).raise_for_status().content)

    assert size(LARGE) < 10.5 * size(SMALL)
