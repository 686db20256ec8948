"""Runs a draft's tests, probes, comparison, gate or coverage, and streams the results."""

import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from typing import Literal, assert_never

from fastapi import APIRouter
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel, Field, Json

from hookwright.errors import HookwrightError
from hookwright.jobs import tasks
from hookwright.jobs.runs import JobOptions, run_job
from hookwright.llm import Model
from hookwright.simulation.steps import RunMode
from hookwright.suites.reports import PersonalVerdict
from hookwright.suites.results import MOST_REPEATS
from hookwright.web import check_results
from hookwright.web.access import AppDatabase, AppSettings, Runner
from hookwright.web.drafts import JsonDraft
from hookwright.web.model import AppModel
from hookwright.web.parameters import OptionalNumber
from hookwright.web.resource_names import ResourceNames
from hookwright.web.streaming import Send, stream
from hookwright.workspace import hook_sets, revisions
from hookwright.workspace.database import Database

router = APIRouter()


class OwnVerdict(BaseModel):
    ok: bool
    reason: str = Field("", max_length=2000)


class TestsPaneForm(ResourceNames, extra="ignore"):
    draft: JsonDraft
    set_id: str | None = None
    check: Literal["gate", "tests", "probes", "coverage", "comparison"] = "tests"
    judge: Literal["model", "exact"] = "exact"
    # The person's own, on the questions of earlier runs.
    verdicts: Json[dict[str, OwnVerdict]] = Field(default_factory=dict)
    repeat: int = Field(1, ge=1, le=MOST_REPEATS)
    mode: RunMode = "review"
    against: OptionalNumber = None
    now: str = ""
    all_operations: bool = False
    judge_coverage: bool = False


@router.post("/workbench/checks", response_class=EventSourceResponse)
async def run_checks(
    user: Runner, database: AppDatabase, settings: AppSettings, model: AppModel, form: TestsPaneForm
) -> AsyncIterator[ServerSentEvent]:
    def work(send: Send, cancel: threading.Event) -> None:
        judge = _chosen_model(form, model)
        options = JobOptions(model=judge, cancel=cancel, unconfined=settings.unconfined)
        for html in _results(form, user.name, database, options):
            send(html)

    async for event in stream(work):
        yield event


def _chosen_model(form: TestsPaneForm, model: Model | None) -> Model | None:
    is_wanted = form.judge_coverage if form.check == "coverage" else form.judge == "model"
    if is_wanted and model is None:
        raise HookwrightError("No model is configured any more. Reload the page.")
    return model if is_wanted else None


def _results(
    form: TestsPaneForm, person: str, database: Database, options: JobOptions
) -> Iterator[str]:
    files = form.draft.files
    match form.check:
        case "gate":
            with closing(run_job(tasks.check, options, files)) as gate_events:
                yield from check_results.of_gate(gate_events)
        case "tests":
            verdicts = {
                key: PersonalVerdict(by=person, ok=given.ok, reason=given.reason)
                for key, given in form.verdicts.items()
            }
            cases = run_job(tasks.suites, options, files, repeat=form.repeat, verdicts=verdicts)
            with closing(cases):
                yield from check_results.of_tests(cases)
        case "probes":
            with closing(run_job(tasks.probes, options, files, mode=form.mode)) as findings:
                yield from check_results.of_probes(findings)
        case "coverage":
            coverage_events = run_job(
                tasks.coverage,
                options,
                files,
                agent=form.draft.agent,
                environment=form.draft.environment_name,
                mode=form.mode,
                now=form.now or None,
                names=form.names(),
                all_operations=form.all_operations,
            )
            with closing(coverage_events):
                yield from check_results.of_coverage(coverage_events)
        case "comparison":
            saved = _saved_files(form, database)
            with closing(run_job(tasks.comparison, options, saved, files)) as compared:
                yield from check_results.of_comparison(compared)
        case _:
            assert_never(form.check)


def _saved_files(form: TestsPaneForm, database: Database) -> dict[str, str]:
    if not form.set_id:
        raise HookwrightError("This hook set has no revision to compare with yet. Save it first.")
    with database.session() as db:
        number = form.against or hook_sets.get(db, form.set_id).revision
        return revisions.get(db, form.set_id, number).hook_set().files
