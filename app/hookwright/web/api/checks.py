import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Request
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, model_validator

from hookwright.errors import HookwrightError
from hookwright.jobs.runs import Events, JobOptions, run_probes, run_suites
from hookwright.lint import reports
from hookwright.lint.engine import lint
from hookwright.sandbox import Cancelled
from hookwright.simulation.lineup import line_up
from hookwright.simulation.players import judges_for
from hookwright.simulation.runner import Runner as HookRunner
from hookwright.simulation.steps import ToolCall, shortened, turn_as_json
from hookwright.spec.hook_set import HookSet, read_hook_set
from hookwright.suites.cases import Scene
from hookwright.suites.playing import play
from hookwright.suites.results import MOST_REPEATS
from hookwright.web.access import AppDatabase, AppSettings, Runner, Viewer
from hookwright.web.model import AppModel
from hookwright.web.parameters import Number
from hookwright.web.sandbox import AppSandbox
from hookwright.workspace import files, hook_sets, revisions
from hookwright.workspace.database import Database

router = APIRouter(tags=["Checks"])

Json = dict[str, Any]
Text = Annotated[str, Field(max_length=2**20)]


class HooksRequest(BaseModel, extra="forbid"):
    files: dict[str, str] | None = Field(None, description="Each file's text, by its path.")
    set_id: str | None = Field(None, description="A saved hook set, in place of `files`.")
    revision: Number | None = Field(None, description="Of that set. By default, the latest.")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.files is None) == (self.set_id is None) or (self.revision and not self.set_id):
            raise ValueError("send either `files`, or `set_id` and perhaps its `revision`")
        return self

    def read(self, database: Database) -> dict[str, str]:
        if self.set_id is None:
            files.check(self.files or {})
            return self.files or {}
        with database.session() as db:
            found = hook_sets.get(db, self.set_id)
            return revisions.get(db, found.id, self.revision or found.revision).files

    def hook_set(self, database: Database) -> HookSet:
        if not (hook_set := read_hook_set(self.read(database))).hook_files:
            raise HookwrightError(
                "No hook file is among these. Its name must end in .yaml or .json."
            )
        return hook_set


class Tool(BaseModel, extra="forbid"):
    name: str
    input: Json = {}
    result: Text = ""
    succeeded: bool = True


class Turn(HooksRequest):
    prompt: Text = "What is 2+2?"
    replies: list[Text] = Field([], description="The agent's drafts in order; the last repeats.")
    tool: Tool | None = Field(None, description="A call to make before the first draft.")
    agent: str | None = Field(None, description="The custom agent, if there are several.")
    activate: list[str] = Field([], description="On-demand hooks to switch on.")
    delegated: bool = Field(False, description="Reach the custom agent as a subagent.")


class SuitesRequest(HooksRequest):
    repeat: int = Field(1, ge=1, le=MOST_REPEATS, description="Runs of each case.")


@dataclass
class _Job:
    request: Request
    runner: Runner
    database: AppDatabase
    settings: AppSettings
    model: AppModel

    async def report(self, start: Callable[..., Events], sent: HooksRequest, kind: str) -> Json:
        """The job's summary, with a list of its events of this kind."""

        def work(cancel: threading.Event) -> Json:
            options = JobOptions(
                model=self.model, cancel=cancel, unconfined=self.settings.unconfined
            )
            *events, summary = start(sent.read(self.database), **options)
            del summary["kind"]
            return summary | {f"{kind}s": [e for e in events if e.pop("kind") == kind]}

        return await _while_wanted(self.request, work)


@router.post("/lint")
def lint_hooks(_: Viewer, database: AppDatabase, sent: HooksRequest) -> Json:
    """Answers as `hookwright lint --format json` does. No script runs."""
    return reports.as_json(lint(sent.hook_set(database)))


@router.post("/simulate")
async def simulate_turn(
    request: Request,
    _: Runner,
    database: AppDatabase,
    sandbox: AppSandbox,
    model: AppModel,
    sent: Turn,
) -> Json:
    """Answers as `hookwright simulate --format json` does, with long output cut short."""

    def work(cancel: threading.Event) -> Json:
        documents = sent.hook_set(database).require_readable().documents
        switches = dict.fromkeys(sent.activate, True)
        lineup = line_up(documents, sent.agent, switches=switches, delegated=sent.delegated)
        calls = (ToolCall(**sent.tool.model_dump()),) if sent.tool else ()
        scene = Scene("turn", sent.prompt, tuple(sent.replies), calls)
        runner = HookRunner(sandbox, judges_for(model), cancel)
        turn = turn_as_json(play(scene, lineup, runner, model).steps)
        return turn | {"steps": [shortened(step) for step in turn["steps"]]}

    return await _while_wanted(request, work)


@router.post("/test")
async def run_tests(job: Annotated[_Job, Depends()], sent: SuitesRequest) -> Json:
    """Answers as `hookwright test --format json` does. The status is 200 even if cases fail."""
    report = await job.report(partial(run_suites, repeat=sent.repeat, steps=False), sent, "case")
    report["cases"].sort(key=lambda case: case["index"])
    return report


@router.post("/probe")
async def probe_hooks(job: Annotated[_Job, Depends()], sent: HooksRequest) -> Json:
    """Answers as `hookwright probe --format json` does."""
    return await job.report(run_probes, sent, "finding")


async def _while_wanted(request: Request, work: Callable[[threading.Event], Json]) -> Json:
    """A caller who hangs up must not leave their run slot taken."""
    cancel = threading.Event()
    hung_up = asyncio.ensure_future(request.receive())
    hung_up.add_done_callback(lambda _: cancel.set())
    try:
        with suppress(Cancelled):
            return await run_in_threadpool(work, cancel)
        return {}
    finally:
        hung_up.cancel()
