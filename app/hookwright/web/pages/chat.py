"""The playground's turns, and the runs that they leave."""

import threading
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.sse import EventSourceResponse, ServerSentEvent
from pydantic import BaseModel

from hookwright.builder import cases
from hookwright.builder.turn_options import LONGEST_MESSAGE, TurnOptions
from hookwright.spec.hook_set import clean
from hookwright.suites.kept_turns import case_from_turn
from hookwright.web.access import AppDatabase, Author, Db, Runner, Viewer
from hookwright.web.chat_turn import ChatTurn
from hookwright.web.draft_view import view
from hookwright.web.drafts import JsonDraft, from_json
from hookwright.web.model import AppModel
from hookwright.web.rendering import render
from hookwright.web.sandbox import AppSandbox
from hookwright.web.streaming import Send, stream
from hookwright.workspace import runs

router = APIRouter()


class ChatForm(TurnOptions):
    draft: str


class KeepTurnForm(BaseModel):
    draft: JsonDraft


@router.post("/workbench/chat", response_class=EventSourceResponse)
async def chat(
    user: Runner,
    database: AppDatabase,
    sandbox: AppSandbox,
    model: AppModel,
    message: Annotated[ChatForm, Form()],
) -> AsyncIterator[ServerSentEvent]:
    def play(send: Send, cancel: threading.Event) -> None:
        hook_set = from_json(message.draft).hook_set
        with database.session() as db:
            run = runs.start(db, user)
        ChatTurn(database, user, run.id, send, cancel).play(hook_set, message, sandbox, model)

    async for event in stream(play):
        yield event


@router.post("/runs/{run_id}/answer")
def answer(
    user: Author,
    db: Db,
    run_id: str,
    text: Annotated[str, Form(max_length=LONGEST_MESSAGE)] = "",
    ok: Annotated[bool, Form()] = False,
) -> Response:
    runs.put_answer(db, user, run_id, {"ok": ok, "text": clean(text)})
    return Response()


@router.post("/runs/{run_id}/case")
def keep_as_case(
    request: Request, _: Viewer, db: Db, run_id: str, keeping: KeepTurnForm
) -> Response:
    run = runs.get(db, run_id).payload or {"steps": [], "setting": {}}
    draft = cases.with_cases(keeping.draft, [case_from_turn(run["steps"], run["setting"])])
    return view(request, draft, notice="Kept as a test case")


@router.get("/runs/{run_id}")
def run_page(request: Request, _: Viewer, db: Db, run_id: str) -> Response:
    return render(request, "run.html", run=runs.keep(db, run_id))
