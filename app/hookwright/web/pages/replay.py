"""Replays a target's threads against a saved hook set, and keeps findings as test cases."""

import threading
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field, Json

from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.jobs.runs import Events, JobOptions, run_job
from hookwright.replay import cases
from hookwright.replay.events import lineup_of, replay_events
from hookwright.replay.findings import STATUSES
from hookwright.replay.history import MOST_THREADS, fetch
from hookwright.rollouts import live_threads
from hookwright.simulation import runner
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec.hook_set import clean, read_hook_set
from hookwright.spec.tree import parse
from hookwright.suites.authoring import add_cases
from hookwright.suites.plans import plan_from_files
from hookwright.web.access import AppDatabase, AppSettings, Db, Deployer, Runner
from hookwright.web.agent_clients import AppAgentClients
from hookwright.web.filters import macros
from hookwright.web.model import AppModel
from hookwright.web.parameters import Number
from hookwright.web.rendering import render
from hookwright.web.sandbox import AppSandbox
from hookwright.web.streaming import Send, in_batches, stream
from hookwright.workspace import hook_sets, revisions
from hookwright.workspace.audit import AuditAction

router = APIRouter(prefix="/sets/{set_id}/replay")

_MOST_ROWS = 200  # of each status


class ReplaySettings(BaseModel):
    revision: Number
    agent: str | None = None
    activate: list[str] = []


class ReplayForm(ReplaySettings):
    target: Number
    last: int = Field(50, ge=1, le=MOST_THREADS)
    send_to_model: bool = False


class ShownFinding(BaseModel):
    id: str
    subject: Literal["answer", "tool"]
    excerpt: str
    scene: dict[str, Any]


class KeepFindingForm(ReplaySettings):
    finding: Json[ShownFinding]
    expect: str


@router.get("")
def replay_page(request: Request, _: Deployer, db: Db, model: AppModel, set_id: str) -> Response:
    hook_set = hook_sets.get(db, set_id)
    draft = Draft(hook_sets.latest(db, hook_set).files)
    return render(
        request,
        "live/replay.html",
        hook_set=hook_set,
        targets=live_threads.allowing(db),
        agents=draft.agents and [*draft.agents, MAIN_AGENT],
        hooks=draft.hook_set.hooks,
        model=model,
        most_threads=MOST_THREADS,
    )


@router.post("", response_class=EventSourceResponse)
async def replay(
    user: Deployer,
    _: Runner,
    reach: AppAgentClients,
    settings: AppSettings,
    model: AppModel,
    set_id: str,
    order: Annotated[ReplayForm, Form()],
) -> AsyncIterator[ServerSentEvent]:
    def work(send: Send, cancel: threading.Event) -> None:
        send(_html("reading"))
        try:
            with closing(start(cancel)) as events:
                for html in in_batches(_pieces(events, set_id, order)):
                    send(html)
        except HookwrightError as error:
            send(_html("failure", str(error)))

    def start(cancel: threading.Event) -> Events:
        with reach.database.session() as db:
            name = hook_sets.get(db, set_id).name
            files = revisions.get(db, set_id, order.revision).files
        lineup_of(files, order.agent, order.activate)  # Unreadable hooks need no threads.
        judge = model if order.send_to_model else None
        details = {"hook_set": name, "revision": order.revision, "threads": order.last}
        details |= {"sent_to_model": judge.name} if judge else {}
        agent = live_threads.enter(reach, user, order.target, AuditAction.REPLAYED, **details)[1]
        history = fetch(agent, order.last, cancel)
        options = JobOptions(model=judge, cancel=cancel, unconfined=settings.unconfined)
        return run_job(replay_events, options, files, history, order.agent, order.activate)

    async for event in stream(work):
        yield event


@router.post("/preview")
def preview_case(
    request: Request,
    _: Deployer,
    __: Runner,
    database: AppDatabase,
    sandbox: AppSandbox,
    set_id: str,
    keeping: Annotated[KeepFindingForm, Form()],
) -> Response:
    with database.session() as db:
        documents = read_hook_set(revisions.get(db, set_id, keeping.revision).files).documents
    finding = keeping.finding.model_dump() | {"outcome": None}
    case = cases.case_from(finding, keeping.expect, keeping.agent, keeping.activate)
    passes, remark = cases.trial(case, documents, runner.Runner(sandbox))
    return render(
        request,
        "live/case.html",
        set_id=set_id,
        text=add_cases("", [case]),
        passes=passes,
        remark=remark,
        cases=cases,
    )


@router.post("/cases")
def keep_case(user: Deployer, db: Db, set_id: str, text: Annotated[str, Form()]) -> Response:
    match [root.value for root in parse(clean(text))]:
        case [{"cases": [_, *_] as given, **others}] if not others:
            latest = hook_sets.latest(db, hook_sets.get(db, set_id))
        case _:
            raise HookwrightError("The text must hold only `cases:`, with the case under it.")
    suite = add_cases(latest.files.get(cases.SUITE, ""), given)
    if (files := {**latest.files, cases.SUITE: suite}) != latest.files:
        plan_from_files(files)  # An edit that broke the case would break the whole suite.
        latest = hook_sets.save(db, user, set_id, latest.number, files, "Kept a replayed case")
    return Response(_html("kept", set_id, latest.number, cases.SUITE), media_type="text/html")


def _html(piece: str, *values: Any) -> str:
    return str(getattr(macros("live/findings.html"), piece)(*values))


def _pieces(events: Events, set_id: str, order: ReplayForm) -> Iterator[tuple[str, str]]:
    total, seen = 0, Counter[str]()
    for event in events:
        if event["kind"] == "plan":
            total = event["total"]
            yield _html("groups", STATUSES), ""
        elif event["kind"] == "summary":
            yield "", _html("summary", event, STATUSES, _MOST_ROWS)
        elif event["kind"] == "finding":
            seen[event["status"]] += 1
            is_listed = seen[event["status"]] <= _MOST_ROWS
            outcomes = cases.OUTCOMES[event["subject"]]
            row = _html("finding", event, set_id, order, outcomes) if is_listed else ""
            yield row, _html("progress", seen.total(), total)
