"""A model as the agent. It streams its drafts, and its tool calls get canned results."""

import json
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from hookwright.llm import Call, Model, ModelError, ModelReply, ModelRequest, stream
from hookwright.llm.model import Json, tool, tool_exchange
from hookwright.simulation.agents import CANNED_RESULT, AgentUnavailableError, Move
from hookwright.simulation.lineup import Lineup
from hookwright.simulation.steps import DraftAnswer, Message, ToolCall, ToolEnd, Typing
from hookwright.spec import tools
from hookwright.spec.matcher import MatcherError, matched_tools

_INSTRUCTIONS = (
    "You are a site reliability engineer's assistant. Use a tool only when asked to act."
)
_MOST_TOOLS = 16


@dataclass(frozen=True)
class ModelAgent:
    model: Model
    lineup: Lineup
    tool_result: str | None = None
    cancel: threading.Event | None = None

    def __call__(self, messages: Sequence[Message]) -> Iterator[Move]:
        chat = [{"role": "system", "content": self.lineup.instructions or _INSTRUCTIONS}]
        for index, message in enumerate(messages):
            chat += _as_chat(message, index)
        request = ModelRequest(self.model.name, chat, _tools(self.lineup))
        try:
            for piece in stream(self.model, request, self.cancel):
                if isinstance(piece, ModelReply):
                    yield from self._moves(piece)
                else:
                    yield Typing(piece)
        except ModelError as error:
            raise AgentUnavailableError(str(error)) from None

    def _moves(self, reply: ModelReply) -> Iterator[Move]:
        if not reply.calls:
            tokens = "" if reply.tokens is None else f", {reply.tokens:,} tokens"
            yield DraftAnswer(
                reply.text, f"the model {self.model.name}", f"{reply.seconds:.1f} s{tokens}"
            )
        for call in reply.calls:
            is_in_doubt = call.name in tools.UNCONFIRMED_SHELL_TOOLS
            yield ToolCall(
                call.name,
                _input(call),
                CANNED_RESULT if self.tool_result is None else self.tool_result,
                compare_with=tools.SHELL_TOOLS[0] if is_in_doubt else None,
            )


def _as_chat(message: Message, index: int) -> list[Json]:
    if isinstance(message, ToolEnd):
        call = Call(f"call_{index}", message.call.name, json.dumps(message.call.input))
        return tool_exchange(call, message.seen_by_agent)
    role = "assistant" if isinstance(message, DraftAnswer) else "user"
    return [{"role": role, "content": message.text}]


def _tools(lineup: Lineup) -> list[Json]:
    """The usual command tools, after those that the matchers single out."""
    names = []
    for matcher in (hook.matcher for hook in lineup.hooks):
        with suppress(MatcherError):
            words = re.findall(r"[A-Za-z0-9_-]{1,64}", matcher)
            matched = matched_tools(matcher, dict.fromkeys([*words, *tools.KNOWN_TOOLS]))
            if len(matched) < _MOST_TOOLS:  # A wider matcher singles nothing out.
                names += matched
    names += [tools.SHELL_TOOLS[0], *tools.CLI_WRITE_TOOLS, *tools.CLI_READ_TOOLS]
    return [_tool(name) for name in dict.fromkeys(names)][:_MOST_TOOLS]


def _tool(name: str) -> Json:
    if name in tools.COMMAND_TOOLS:
        return tool(name, "Runs a command line.", command="string")
    if name == "ExecutePythonCode":
        return tool(name, "Runs Python.", code="string")
    return tool(name, "Does what its name says.", input="string")


def _input(call: Call) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(call.arguments or "{}"), dict):
            return value
    raise ModelError(f"The model called {call.name} with input that is no JSON object.")
