"""One streamed chat completion. The SDK retries 408, 409, 429 and 5xx, and obeys Retry-After."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import openai
from azure.core.exceptions import AzureError

from hookwright.llm.model import Call, Json, Model, ModelError, ModelReply

SCOPE = "https://cognitiveservices.azure.com/.default"
_LONGEST_REPLY = 200_000
_FILTERED = "The provider's content filter stopped {}."
_UNFINISHED = {
    "content_filter": _FILTERED.format("the model's reply"),
    "length": "The model ran out of tokens before it finished. Give it a larger context.",
    None: "The reply ended early, or is no chat completion. Check that the address ends in /v1.",
}
_ADVICE = {
    401: "Check the key or the Azure sign-in.",
    403: "On Azure, the identity needs the role Cognitive Services OpenAI User.",
    404: "Check the address and the name of the model or deployment.",
    429: "The rate limit outlasted the retries. Run fewer cases at once, or raise the quota.",
}


def stream(
    model: Model, deployment: str, messages: Sequence[Json], tools: Sequence[Json]
) -> Iterator[str | ModelReply]:
    started = time.monotonic()
    request: Any = {"model": deployment, "messages": messages, "tools": tools}
    try:
        client = _client(model.url, model.key, model.sign_in, model.timeout, model.retries)
        with client.chat.completions.create(
            **request, stream=True, stream_options={"include_usage": True}
        ) as chunks:
            yield from _gather(chunks, started, time.monotonic() + model.timeout)
    except (openai.OpenAIError, AzureError, ValueError, TypeError, AttributeError) as error:
        # A server may quote the key that it refused.
        message = _explain(error, model)
        message = message.replace(model.key, "[key]") if model.key else message
        raise ModelError(message[:600]) from None


@lru_cache(maxsize=4)
def _client(
    url: str, key: str | None, sign_in: bool, timeout: float, retries: int
) -> openai.OpenAI:
    # Without an explicit key the SDK would send OPENAI_API_KEY to whatever the address is.
    api_key: str | Callable[[], str] = key or "none"
    if sign_in:
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider

        api_key = get_bearer_token_provider(DefaultAzureCredential(), SCOPE)
    return openai.OpenAI(
        base_url=url, api_key=api_key, admin_api_key="", timeout=timeout, max_retries=retries
    )


def _gather(chunks: Any, started: float, deadline: float) -> Iterator[str | ModelReply]:
    text, size, ending, tokens = "", 0, None, None
    calls = defaultdict[int, Call](Call)
    for chunk in chunks:
        if time.monotonic() > deadline or size > _LONGEST_REPLY:
            raise ModelError("The model was still writing when its time or space ran out.")
        tokens = chunk.usage.total_tokens if chunk.usage else tokens
        # Azure sends its filter's results in chunks with no choice, or with no delta.
        for choice in chunk.choices or ():
            ending = choice.finish_reason or ending
            if piece := choice.delta and (choice.delta.content or choice.delta.refusal):
                piece = piece.encode(errors="replace").decode()
                text, size = text + piece, size + len(piece)
                yield piece
            for part in (choice.delta and choice.delta.tool_calls) or ():
                call = calls[part.index]
                call.id = part.id or call.id or f"call_{part.index}"
                call.name += (part.function and part.function.name) or ""
                call.arguments += (more := (part.function and part.function.arguments) or "")
                size += len(more)
    if ending in _UNFINISHED:
        raise ModelError(_UNFINISHED[ending])
    yield ModelReply(text, list(calls.values()), time.monotonic() - started, tokens)


def _explain(error: Exception, model: Model) -> str:
    if isinstance(error, AzureError):
        return "There is no Azure sign-in for the model. Run `az login`, or set its key."
    if isinstance(error, openai.APITimeoutError):
        return f"The model at {model.url} gave no reply within {model.timeout:g} s."
    if isinstance(error, openai.APIConnectionError):
        return f"The model at {model.url} cannot be reached. Check the address, and that it runs."
    if not isinstance(error, openai.APIError):
        return f"The server at {model.url} did not reply with a chat completion."
    if error.code == "content_filter":
        return _FILTERED.format("the prompt")
    said = error.body.get("message", "") if isinstance(error.body, dict) else ""
    if not isinstance(error, openai.APIStatusError):
        return f"The model failed while replying. {said}"
    advice = _ADVICE.get(error.status_code, "")
    return " ".join(filter(None, (f"The model answered {error.status_code}.", advice, str(said))))
