"""Who decides a prompt hook."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from hookwright.spec.document import Hook


@dataclass(frozen=True)
class Question:
    hook: Hook
    context: dict[str, Any]
    transcript: str

    @property
    def prompt(self) -> str:
        """The hook's prompt with the context filled in, or appended where it has no place."""
        context = json.dumps(self.context, indent=2, ensure_ascii=False)
        if "$ARGUMENTS" in self.hook.text:
            return self.hook.text.replace("$ARGUMENTS", context)
        return f"{self.hook.text.rstrip()}\n\n{context}"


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
    reply = {"ok": ok} | ({"reason": reason} if reason else {})
    return Answer(json.dumps(reply, ensure_ascii=False), f"a person ({name})")
