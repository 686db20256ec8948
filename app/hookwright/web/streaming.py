"""Streams the output of work that blocks, and stops that work when the reader leaves."""

import asyncio
import logging
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import suppress

from fastapi.sse import ServerSentEvent

from hookwright.errors import HookwrightError
from hookwright.sandbox import Cancelled
from hookwright.workspace.database import UNAVAILABLE, explain_failure

Send = Callable[[str], None]
Work = Callable[[Send, threading.Event], None]

_BATCH_SECONDS = 0.1

log = logging.getLogger(__name__)


async def stream(work: Work) -> AsyncIterator[ServerSentEvent]:
    """Each piece of HTML that `work` sends, or a `refused` event with the reason that it failed."""
    loop, cancel = asyncio.get_running_loop(), threading.Event()
    queue: asyncio.Queue[ServerSentEvent | None] = asyncio.Queue()

    def put(event: ServerSentEvent | None) -> None:
        with suppress(RuntimeError):  # The server has shut down.
            loop.call_soon_threadsafe(queue.put_nowait, event)

    def run() -> None:
        try:
            work(lambda html: put(ServerSentEvent(raw_data=html)), cancel)
        except Cancelled:
            pass
        except HookwrightError as error:
            put(ServerSentEvent(event="refused", raw_data=str(error)))
        except UNAVAILABLE as error:
            put(ServerSentEvent(event="refused", raw_data=explain_failure(error)))
        except Exception:
            log.exception("A streamed run failed")
            put(ServerSentEvent(event="refused", raw_data="The server failed. Its log says why."))
        finally:
            put(None)

    # Its own thread, since a turn may wait minutes for a person and must not drain the pool.
    threading.Thread(target=run, daemon=True).start()
    try:
        while event := await queue.get():
            yield event
    finally:
        cancel.set()


def in_batches(pieces: Iterable[tuple[str, str]]) -> Iterator[str]:
    """Joins rows, each given with the progress so far: a swap for each would stall the page."""
    rows, progress, sent_at = "", "", 0.0
    for row, progress in pieces:
        rows += row
        if time.monotonic() - sent_at > _BATCH_SECONDS:
            yield rows + progress
            rows, progress, sent_at = "", "", time.monotonic()
    if rows or progress:
        yield rows + progress
