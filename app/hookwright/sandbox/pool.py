import os
import threading
import time
from collections.abc import Callable
from datetime import datetime
from typing import Self

from hookwright.sandbox.machine import confinement
from hookwright.sandbox.records import Cancelled, Script, ScriptRun
from hookwright.sandbox.worker import StartError, Worker

_CANCEL_SECONDS = 0.025
_IDLE_SECONDS = 60


class Sandbox:
    """Runs scripts for any number of threads, on workers that start as they are needed."""

    def __init__(
        self, *, workers: int | None = None, unconfined: bool = False, low_priority: bool = False
    ) -> None:
        # More than the cores, so that a few sleeping scripts hold up nobody.
        self._capacity = workers or max(8, 2 * (os.cpu_count() or 1))
        self._unconfined = unconfined
        self._low_priority = low_priority
        self._idle: list[Worker] = []
        self._busy = 0
        self._closed = False
        self._changed = threading.Condition()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(
        self,
        script: Script,
        *,
        stdin: Callable[[str], str],
        attachment: str,
        timeout: float,
        cancel: threading.Event | None = None,
        now: datetime | None = None,
    ) -> ScriptRun:
        """`attachment` becomes a read-only file, and `stdin` turns its path into the input.

        The script's clock starts at `now`, which needs a time zone, and ticks on from there.
        """
        if not (self._unconfined and os.name == "posix") and not confinement().available:
            return _not_run(stdin, confinement().detail)

        def cancelled() -> bool:
            return self._closed or (cancel is not None and cancel.is_set())

        worker = self._take_turn(cancelled)
        try:
            if worker and not worker.is_alive():
                worker.stop()
                worker = None
            worker = worker or Worker(unconfined=self._unconfined, low_priority=self._low_priority)
            return worker.run(script, stdin, attachment, timeout, cancelled, now)
        except StartError as failure:
            return _not_run(stdin, f"The sandbox could not start ({failure}).")
        finally:
            self._end_turn(worker)

    def close(self) -> None:
        """Cancels the runs in progress, and returns when every worker is gone."""
        with self._changed:
            self._closed = True
            self._changed.wait_for(lambda: not self._busy)
            while self._idle:
                self._idle.pop().stop()

    def _take_turn(self, cancelled: Callable[[], bool]) -> Worker | None:
        with self._changed:
            while not cancelled():
                if self._busy < self._capacity:
                    self._busy += 1
                    return self._idle.pop() if self._idle else None
                self._changed.wait(_CANCEL_SECONDS)
        raise Cancelled

    def _end_turn(self, worker: Worker | None) -> None:
        if worker and not worker.reusable:
            worker.stop()
        with self._changed:
            if self._idle and self._idle[0].last_used < time.monotonic() - _IDLE_SECONDS:
                self._idle.pop(0).stop()
            if worker and worker.reusable:
                self._idle.append(worker)
            self._busy -= 1
            self._changed.notify_all()


def _not_run(stdin: Callable[[str], str], obstacle: str) -> ScriptRun:
    return ScriptRun(
        stdin(""),
        "",
        "",
        exit_code=None,
        seconds=0,
        timed_out=False,
        obstacle=obstacle,
        engine="native",
    )
