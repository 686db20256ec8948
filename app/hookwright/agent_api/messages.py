"""What a thread's messages say. Their shape is undocumented, so every part may be missing."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from hookwright.agent_api.connection import Body
from hookwright.spec import tools

# The side fields that tool activity has been seen in, and the tools that may be behind each.
TOOL_FIELDS: dict[str, tuple[str, ...]] = {
    "azCliExecution": ("RunAzCliWriteCommands", "RunAzCliReadCommands"),
    "kubectlExecution": ("RunKubectlWriteCommand", "RunKubectlReadCommand"),
    "terminalResult": tools.SHELL_TOOLS,
    "pythonExecutionResult": ("ExecutePythonCode",),
}
_ANY_TOOL_FIELD = re.compile(r"(?!hook)\w+(?:Execution|Result|ExecutionGroup)")
_SUCCEEDED = ("", "completed", "succeeded", "success")
_WAITING = ("pending", "pendingauthorization")


@dataclass(frozen=True)
class ToolRecord:
    """None stands for what the service did not record."""

    field: str
    name: str | None
    input: Body | None
    result: str | None
    status: str

    @property
    def failed(self) -> bool:
        return self.status.lower() == "failed"

    @property
    def finished(self) -> bool:
        return self.failed or self.status.lower() in _SUCCEEDED


@dataclass(frozen=True)
class ThreadMessage:
    id: str
    role: str  # user, sreagent or system
    text: str
    is_reasoning: bool
    is_complete: bool
    awaits_person: bool
    tool: ToolRecord | None
    hook: Body | None  # the only proof that a hook fired

    @property
    def is_reply(self) -> bool:
        """The agent's words to the person: an answer, a draft or a note on progress."""
        is_aside = self.is_reasoning or self.tool or self.hook is not None
        return self.role == "sreagent" and bool(self.text.strip()) and not is_aside

    @property
    def decision(self) -> str:
        return text_of((self.hook or {}).get("decision"))

    @property
    def blocks(self) -> bool:
        return self.decision.lower() == "blocked"

    @property
    def hook_texts(self) -> list[str]:
        """What the hook's record seems to say to the agent."""
        said = (v for key, v in (self.hook or {}).items() if re.search("(?i)reason|context", key))
        return [text for text in map(text_of, said) if text.strip()]


def read_message(body: Body) -> ThreadMessage:
    tool, hook = _tool(body), body.get("hookExecution")
    statuses = [text_of(_object(body.get("approval")).get("status")), tool.status if tool else ""]
    question = _object(body.get("userQuestion"))
    return ThreadMessage(
        id=identity(body),
        role=text_of(_object(body.get("author")).get("role")).lower(),
        text=text_of(body.get("text")),
        is_reasoning=text_of(body.get("messageType")).lower() == "reasoning",
        is_complete=body.get("isComplete") is not False,
        awaits_person=any(status.lower() in _WAITING for status in statuses)
        or (bool(question) and text_of(question.get("status")).lower() in ("", *_WAITING)),
        tool=tool,
        hook=hook if isinstance(hook, dict) else None,
    )


def identity(body: Body) -> str:
    return str(body.get("id") or json.dumps(body, sort_keys=True))


def text_of(value: Any) -> str:
    # JSON can spell half a character, which no script's input and no file can hold.
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def moment(value: Any) -> datetime:
    with suppress(ValueError, OverflowError):
        parsed = datetime.fromisoformat(text_of(value))
        return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)
    return datetime.min.replace(tzinfo=UTC)


def _tool(body: Body) -> ToolRecord | None:
    field = next((key for key in body if body[key] and _ANY_TOOL_FIELD.fullmatch(key)), None)
    if field is None:
        return None
    record = _object(body[field])
    name = _object(record.get("originalFunctionCall")).get("Name") or record.get("toolName")
    command = text_of(record.get("command"))
    given = {"command": command} if command else _object(record.get("parameters")).get("raw")
    results = [text_of(record[key]) for key in ("output", "error") if type(record.get(key)) is str]
    return ToolRecord(
        field,
        text_of(name) or None,
        json.loads(text_of(json.dumps(given, ensure_ascii=False))) if type(given) is dict else None,
        next(filter(None, results), "") if results else None,
        text_of(record.get("status")),
    )


def _object(value: Any) -> Body:
    """Some objects arrive as JSON text."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return value if isinstance(value, dict) else {}
