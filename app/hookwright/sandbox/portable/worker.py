"""The owner's side of one portable worker: hands it a run, and follows that to its end."""

import json
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

import psutil

from hookwright.sandbox import obstacles, usage
from hookwright.sandbox.portable import children, image
from hookwright.sandbox.records import Cancelled, RunRequest, Script, ScriptRun, WorkerStartError
from hookwright.sandbox.warm import terms

_CANCEL_SECONDS = 0.025
_START_SECONDS = 180  # enough to compile the interpreter again for another processor
_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)  # on Windows, and elsewhere


class PortableWorker:
    """Talks to `process.serve` in lines of JSON."""

    def __init__(self, *, low_priority: bool, cancelled: Callable[[], bool]) -> None:
        self.reusable = False
        self.dedicated_to: Script | None = None
        self._messages: SimpleQueue[list[Any]] = SimpleQueue()
        with ExitStack() as owned:
            try:
                self._start(owned, str(image.ensure_built(cancelled)))
                if low_priority:
                    psutil.Process(self._process.pid).nice(_LOW_PRIORITY)
            except (OSError, psutil.Error) as error:
                raise WorkerStartError(error) from error
            self._await_ready(cancelled)
            self._owned = owned.pop_all()

    def run(self, request: RunRequest) -> ScriptRun:
        script = request.script
        text = request.stdin(f"{terms.PORTABLE_FOLDER}/{terms.ATTACHMENT}")
        given = (script.source, text, request.attachment)
        self.reusable = False
        try:
            self._requests.write(json.dumps([script.language, *given, request.now]).encode())
            self._requests.write(b"\n")
            self._requests.flush()
        except OSError as error:
            raise WorkerStartError(error) from error
        started = time.monotonic()
        stdout, stderr, exit_code, obstacle = self._follow(request)
        seconds = time.monotonic() - started
        timed_out = exit_code is None and obstacle is None
        if not obstacle and (exit_code or stderr):
            obstacle = obstacles.explain(exit_code, stderr, terms.PORTABLE_FOLDER, given)
        return ScriptRun(text, stdout, stderr, exit_code, seconds, timed_out, obstacle, "portable")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        self._owned.close()

    def _start(self, owned: ExitStack, image_folder: str) -> None:
        self._folder = tempfile.mkdtemp(prefix="hookwright-")
        owned.callback(shutil.rmtree, self._folder, ignore_errors=True)
        module = "hookwright.sandbox.portable.process"
        self._process = children.start(
            module, "serve", self._folder, image_folder, stderr=subprocess.DEVNULL
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        # Windows cannot wait on a pipe with a time-out, so a thread reads it.
        threading.Thread(target=self._read_messages, daemon=True).start()
        owned.callback(self._kill)

    def _kill(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):  # part of a request may still be in the buffer
            self._requests.close()

    def _read_messages(self) -> None:
        with cast(IO[bytes], self._process.stdout) as lines, suppress(ValueError):
            for line in lines:
                self._messages.put(json.loads(line))
        self._messages.put(["failed", obstacles.WORKER_DIED])

    def _next_message(self, cancelled: Callable[[], bool]) -> list[Any]:
        if cancelled():
            raise Cancelled
        try:
            return self._messages.get(timeout=_CANCEL_SECONDS)
        except Empty:
            return []

    def _await_ready(self, cancelled: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while time.monotonic() < deadline:
            match self._next_message(cancelled):
                case ["ready"]:
                    return
                case ["failed", cause]:
                    raise WorkerStartError(cause)
        raise WorkerStartError("its worker did not answer")

    def _follow(self, request: RunRequest) -> tuple[str, str, int | None, str | None]:
        """Stdout and stderr, with an exit code, an obstacle, or neither when time ran out."""
        outputs = {"stdout": bytearray(), "stderr": bytearray()}
        exit_code = obstacle = doubt = None
        deadline = time.monotonic() + request.timeout
        next_look = time.monotonic() + usage.SECONDS_BETWEEN_LOOKS
        while exit_code is None and obstacle is None and (now := time.monotonic()) < deadline:
            match self._next_message(request.cancelled):
                case ["stdout" | "stderr" as name, data]:
                    outputs[name] += data.encode("latin-1")
                    if len(outputs[name]) > terms.OUTPUT:
                        obstacle = obstacles.OUTPUT
                case ["ended", exit_code, obstacle, is_clean]:
                    self.reusable = is_clean
                    break
                case ["failed", obstacle]:
                    break
                case ["if stopped", doubt]:
                    pass
            if now > next_look:
                scratch = f"{self._folder}/{terms.SCRATCH}"
                obstacle = obstacle or usage.excess_of_worker(self._process.pid, scratch)
                next_look = time.monotonic() + usage.SECONDS_BETWEEN_LOOKS
        if exit_code is None:
            obstacle = obstacle or doubt
        stdout, stderr = (
            data[: terms.OUTPUT].decode(errors="replace") for data in outputs.values()
        )
        return stdout, stderr, exit_code, obstacle
