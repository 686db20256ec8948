"""Runs a task in a process of its own at low priority, so that the server stays quick."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Concatenate, ParamSpec, TypedDict, TypeVar

from hookwright.errors import HookwrightError
from hookwright.llm import Model
from hookwright.sandbox import Cancelled
from hookwright.simulation.workers import Workers

Arguments = ParamSpec("Arguments")
Event = TypeVar("Event", bound=Mapping[str, object])

_SECONDS_BETWEEN_LOOKS = 0.05
# These choose the sandbox and the Azure credential. The other settings may hold secrets.
_PASSED_ON_SETTINGS = ("HOOKWRIGHT_SANDBOX", "HOOKWRIGHT_OIDC_ISSUER")


class JobOptions(TypedDict, total=False):
    model: Model | None
    cancel: threading.Event | None
    unconfined: bool


class JobError(HookwrightError):
    http_status = 500


def run_job(
    task: Callable[Concatenate[Workers, Arguments], Iterator[Event]],
    options: JobOptions,
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Generator[Event, None, None]:
    """The events of `task(workers, *args, **kwargs)`, up to the one whose kind is `summary`.

    Closing the stream ends the process. So does `cancel`, which raises `Cancelled`.
    """
    model, cancel = options.get("model"), options.get("cancel") or threading.Event()
    order = {
        "module": task.__module__,
        "function": task.__name__,
        "args": args,
        "kwargs": kwargs,
        "model": asdict(model) if model else None,  # The key is in no command line this way.
        "unconfined": options.get("unconfined", False),
    }
    process = _start_child()
    assert process.stdin
    assert process.stdout
    try:
        threading.Thread(target=_kill_on, args=(cancel, process), daemon=True).start()
        with suppress(OSError):  # If it has ended already, its output says so below.
            process.stdin.write(json.dumps(order).encode() + b"\n")
            process.stdin.flush()
        for line in process.stdout:
            if cancel.is_set() or not line.endswith(b"\n"):
                break
            event = json.loads(line)
            kind = event["kind"]
            if kind == "error":
                raise HookwrightError(event["message"])
            yield event
            if kind == "summary":
                return
        if cancel.is_set():
            raise Cancelled
        raise JobError("The run's process ended before it had finished. Run it again.")
    finally:
        # The sandbox's workers watch their own pipes, and end with it.
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(OSError):
            process.stdin.close()


def _start_child() -> subprocess.Popen[bytes]:
    environment = {
        name: value
        for name, value in os.environ.items()
        if name.upper() in _PASSED_ON_SETTINGS or not name.upper().startswith("HOOKWRIGHT_")
    }
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NO_WINDOW
    # -P keeps a file in the working directory from standing in for a module of ours.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "hookwright.jobs.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment,
        creationflags=flags,
    )


def _kill_on(cancel: threading.Event, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        if cancel.wait(_SECONDS_BETWEEN_LOOKS):
            process.kill()
            return
