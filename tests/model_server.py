"""An OpenAI-compatible server on loopback, which streams as Azure OpenAI does."""

import json
from contextlib import contextmanager
from types import SimpleNamespace

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from hookwright.llm import Model
from tests.support import serving


def events(*deltas, finish="stop"):
    choices = [{"index": 0, "delta": delta} for delta in deltas]
    choices += [{"index": 0, "delta": {}, "finish_reason": finish}]
    # The filter's results come in chunks with no choice, or with no delta.
    choices += [{"index": 0, "content_filter_results": {}}]
    chunks = [{"choices": [], "prompt_filter_results": []}, *({"choices": [c]} for c in choices)]
    chunks += [{"choices": [], "usage": {"total_tokens": 42}}]
    lines = [*map(json.dumps, chunks), "[DONE]"]
    return Response("".join(f"data: {line}\n\n" for line in lines), media_type="text/event-stream")


def says(text, finish="stop"):
    return events(*({"content": text[i : i + 5]} for i in range(0, len(text), 5)), finish=finish)


def calls(name, **arguments):
    text = json.dumps(arguments)
    parts = [{"id": "call_a", "function": {"name": name, "arguments": text[:3]}}]
    parts += [{"function": {"arguments": text[3:]}}]
    return events(*({"tool_calls": [{"index": 0} | part]} for part in parts), finish="tool_calls")


def refuses(status, code=None, message="No.", **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return JSONResponse({"error": {"code": code, "message": message}}, status, headers)


@contextmanager
def model_server():
    """Gives `replies` in order and repeats the last. A reply may be a function of the request."""
    fake = SimpleNamespace(replies=[says('{"ok": true}')], requests=[], keys=[])
    app = FastAPI()

    @app.post("/v1/chat/completions")
    async def complete(request: Request):
        fake.requests.append(body := await request.json())
        fake.keys.append(request.headers.get("authorization"))
        reply = fake.replies.pop(0) if len(fake.replies) > 1 else fake.replies[0]
        return reply if isinstance(reply, Response) else await run_in_threadpool(reply, body)

    with serving(lambda _: app) as url:
        fake.url = f"{url}/v1"
        fake.model = Model(fake.url, "small", retries=0)
        fake.environment = {"HOOKWRIGHT_MODEL_URL": fake.url, "HOOKWRIGHT_MODEL_NAME": "small"}
        yield fake
