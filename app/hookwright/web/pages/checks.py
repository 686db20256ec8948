"""Runs a draft's tests, probes and comparisons, and streams their results."""

import threading
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field

from hookwright.errors import HookwrightError
from hookwright.jobs.runs import Events, JobOptions, compare_revisions, run_probes, run_suites
from hookwright.suites.results import MOST_REPEATS
from hookwright.web.access import AppDatabase, AppSettings, Runner
from hookwright.web.drafts import from_json
from hookwright.web.filters import macros
from hookwright.web.model import AppModel
from hookwright.web.parameters import OptionalNumber
from hookwright.web.streaming import Send, in_batches, stream
from hookwright.workspace import hook_sets, revisions
from hookwright.workspace.database import Database

router = APIRouter()

# A page with more rows than this, of passes or of failures, is slow and no more telling.
_MOST_ROWS = 300


class Check(BaseModel):
    draft: str
    check: Literal["tests", "probes", "comparison"] = "tests"
    repeat: int = Field(1, ge=1, le=MOST_REPEATS)
    set_id: str = ""
    against: OptionalNumber = None


@router.post("/workbench/checks", response_class=EventSourceResponse)
async def run_checks(
    _: Runner,
    database: AppDatabase,
    settings: AppSettings,
    model: AppModel,
    check: Annotated[Check, Form()],
) -> AsyncIterator[ServerSentEvent]:
    def work(send: Send, cancel: threading.Event) -> None:
        options = JobOptions(model=model, cancel=cancel, unconfined=settings.unconfined)
        with closing(_start(check, database, options)) as events:
            for html in in_batches(_pieces(check.check, events)):
                send(html)

    async for event in stream(work):
        yield event


def _start(check: Check, database: Database, options: JobOptions) -> Events:
    files = from_json(check.draft).files
    if check.check == "tests":
        return run_suites(files, repeat=check.repeat, **options)
    if check.check == "probes":
        return run_probes(files, **options)
    if not check.set_id:
        raise HookwrightError("This hook set has no revision to compare with yet. Save it first.")
    with database.session() as db:
        number = check.against or hook_sets.get(db, check.set_id).revision
        return compare_revisions(revisions.get(db, check.set_id, number).files, files, **options)


def _pieces(check: str, events: Events) -> Iterator[tuple[str, str]]:
    def html(name: str, *values: Any) -> str:
        return str(getattr(macros("workbench/results.html"), name)(*values))

    plan: dict[str, Any] = {}
    seen = Counter[bool]()
    for event in _in_order(events):
        match event["kind"]:
            case "plan":
                yield html(f"{check}_plan", plan := event), ""
            case "progress":
                yield "", html("progress", event["done"], event["total"])
            case "summary":
                unlisted = sum(max(count - _MOST_ROWS, 0) for count in seen.values())
                yield "", html(f"{check}_summary", event, unlisted)
            case "case" | "finding" as kind:
                is_quiet = bool(event.get("passed") or event.get("changes") == [])
                seen[is_quiet] += 1
                row = html(f"{check}_{kind}", event, plan) if seen[is_quiet] <= _MOST_ROWS else ""
                yield row, html("progress", seen.total(), plan["total"]) if kind == "case" else ""


def _in_order(events: Events) -> Iterator[dict[str, Any]]:
    early: dict[int, dict[str, Any]] = {}
    due = 0
    for event in events:
        if event["kind"] != "case":
            yield event
            continue
        early[event["index"]] = event
        while due in early:
            yield early.pop(due)
            due += 1
