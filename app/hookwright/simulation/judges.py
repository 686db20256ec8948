"""Who decides a prompt hook."""

import hashlib
import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hookwright.spec.document import Hook


@dataclass(frozen=True)
class Question:
    hook: Hook
    context: dict[str, Any]
    transcript: str
    cancel: threading.Event | None = None  # set once nobody waits for the answer any more

    @property
    def prompt(self) -> str:
        """The hook's prompt with the context filled in, or appended where it has no place."""
        context = json.dumps(self.context, indent=2, ensure_ascii=False)
        if "$ARGUMENTS" in self.hook.text:
            return self.hook.text.replace("$ARGUMENTS", context)
        return f"{self.hook.text.rstrip()}\n\n{context}"

    @property
    def digest(self) -> str:
        """Changes with the prompt and with what it judges, but not with the agent's name."""
        event = self.hook.known_event
        judged = [self.context.get(name) for name in event.own_context_fields] if event else []
        text = json.dumps([self.hook.text, judged], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Answer:
    reply: str
    judge: str
    seconds: float = 0.0
    tokens: int | None = None
    obstacle: str | None = None  # why the judge could not answer, which is no verdict on the hook


# None passes the question to the next judge.
Judge = Callable[[Question], Answer | None]


def personal_verdict(name: str, ok: bool, reason: str) -> Answer:
    reply: dict[str, object] = {"ok": ok}
    if reason.strip():
        reply["reason"] = reason
    elif not ok:  # A rejected answer with no reason would count as approved.
        reply["reason"] = "Rejected by a person."
    return Answer(json.dumps(reply, ensure_ascii=False), f"a person ({name})")
