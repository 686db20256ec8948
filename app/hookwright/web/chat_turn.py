"""Plays one turn into the chat pane, asking its person where nobody else can answer."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hookwright.builder.turn_options import TurnOptions
from hookwright.errors import HookwrightError
from hookwright.identity.roles import User
from hookwright.llm import Model
from hookwright.sandbox import Cancelled, Sandbox
from hookwright.simulation.judges import Answer, Question, personal_verdict
from hookwright.simulation.loop import Conversation
from hookwright.simulation.runner import Runner
from hookwright.simulation.steps import (
    DraftAnswer,
    Message,
    Typing,
    as_json,
    message_from_json,
    shortened,
)
from hookwright.spec.hook_set import HookSet
from hookwright.web.filters import macros
from hookwright.web.streaming import Send
from hookwright.workspace import runs
from hookwright.workspace.database import Database

_REMEMBERED_TURNS = 50
_PATIENCE_SECONDS = 15 * 60


@dataclass(frozen=True)
class ChatTurn:
    database: Database
    user: User
    run_id: str
    send: Send
    cancel: threading.Event

    def play(
        self, hook_set: HookSet, cast: TurnOptions, sandbox: Sandbox, model: Model | None
    ) -> None:
        lineup = cast.lineup(hook_set)
        runner = Runner(sandbox, cast.judges(self._judge, model), self.cancel)
        conversation = Conversation(lineup, runner, self._history(cast.earlier))
        actor = cast.actor(lineup, self._draft, model)
        self._show("opening")
        steps = []
        for step in conversation.turn(cast.prompt, actor):
            if self.cancel.is_set():
                raise Cancelled
            shown = shortened(as_json(step))
            self._show("step", shown)
            if not isinstance(step, Typing):
                steps.append(shown)
        setting = {
            "agent": cast.agent,
            "switches": cast.changed_switches(hook_set),
            "delegated": cast.delegated,
        }
        files = {file.path: file.text for file in hook_set.hook_files}
        with self.database.session() as db:
            runs.finish(db, self.run_id, {"steps": steps, "setting": setting, "files": files})
        self._show("closing", steps[-1]["outcome"] != "undecided")

    def _show(self, piece: str, *values: Any) -> None:
        self.send(getattr(macros("workbench/turn.html"), piece)(self.run_id, *values))

    def _history(self, earlier: list[str]) -> Iterator[Message]:
        with self.database.session() as db:
            payloads = [runs.get(db, each).payload for each in earlier[-_REMEMBERED_TURNS:]]
        steps = (step for payload in payloads if payload for step in payload["steps"])
        return filter(None, map(message_from_json, steps))

    def _judge(self, question: Question) -> Answer:
        self._show("verdict_question", question)
        answer = self._answer()
        return personal_verdict(self.user.name, answer["ok"], answer["text"])

    def _draft(self, why: str, previous: str) -> DraftAnswer:
        self._show("draft_question", why, previous)
        return DraftAnswer(self._answer()["text"], f"typed by {self.user.name}")

    def _answer(self) -> dict[str, Any]:
        # The answer comes through the database, since it may arrive at another replica.
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if self.cancel.wait(0.1):
                raise Cancelled
            with self.database.session() as db:
                if answer := runs.take_answer(db, self.run_id):
                    return answer
        raise HookwrightError("The turn waited 15 minutes for your answer. Send it again.")
