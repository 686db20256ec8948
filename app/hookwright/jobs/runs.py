"""Suites, comparisons, probes and replays, each in a process of its own at low priority.

Every stream is a `plan` event, then events as work finishes, then a `summary`, or `cancelled`.
Closing the stream ends the process. Unreadable files raise a `HookwrightError` before any event.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Generator, Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypedDict, Unpack

from hookwright.errors import HookwrightError
from hookwright.llm import Model
from hookwright.replay.history import History
from hookwright.suites.people import PersonalVerdict

Events = Generator[dict[str, Any], None, None]
Files = Mapping[str, str]

_CANCEL_SECONDS = 0.05


class JobOptions(TypedDict, total=False):
    model: Model | None
    cancel: threading.Event | None
    unconfined: bool


class JobError(HookwrightError):
    http_status = 500


def run_suites(
    files: Files,
    *,
    repeat: int = 1,
    verdicts: Mapping[str, PersonalVerdict] | None = None,
    only: list[int] | None = None,
    steps: bool = True,
    **options: Unpack[JobOptions],
) -> Events:
    """`only` picks cases by index. Without `steps`, only a case that fails carries its trace."""
    given = {"repeat": repeat, "verdicts": dict(verdicts or {}), "only": only, "steps": steps}
    return _run("suites", given | {"files": dict(files)}, **options)


def compare_revisions(before: Files, after: Files, **options: Unpack[JobOptions]) -> Events:
    return _run("comparison", {"before": dict(before), "after": dict(after)}, **options)


def run_probes(files: Files, **options: Unpack[JobOptions]) -> Events:
    return _run("probes", {"files": dict(files)}, **options)


def run_replay(
    files: Files,
    history: History,
    agent: str | None,
    activate: list[str],
    **options: Unpack[JobOptions],
) -> Events:
    """The caller fetches the threads, so the job's process never holds an Azure token."""
    given = {"files": dict(files), "history": history, "agent": agent, "activate": activate}
    return _run("replay", given, **options)


def _run(
    task: str,
    arguments: Mapping[str, Any],
    model: Model | None = None,
    cancel: threading.Event | None = None,
    unconfined: bool = False,
) -> Events:
    order = {"task": task, "arguments": arguments, "unconfined": unconfined}
    # -P keeps a user's own `app` folder in the working directory from standing in for ours.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "hookwright.jobs.child"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={k: v for k, v in os.environ.items() if not k.upper().startswith("HOOKWRIGHT_")},
    )
    assert process.stdin
    assert process.stdout
    try:
        if cancel:
            threading.Thread(target=_kill_on, args=(cancel, process), daemon=True).start()
        with suppress(BrokenPipeError):  # The key travels here, never on the command line.
            process.stdin.write(json.dumps(order | {"model": model and asdict(model)}).encode())
            process.stdin.write(b"\n")
            process.stdin.flush()
        for line in process.stdout:
            if not line.endswith(b"\n") or (cancel and cancel.is_set()):
                break
            event = json.loads(line)
            if (kind := event["kind"]) == "error":
                raise HookwrightError(event["message"])
            yield event
            if kind == "summary":
                return
        if not (cancel and cancel.is_set()):
            raise JobError("The run's process ended before it had finished. Run it again.")
        yield {"kind": "cancelled"}
    finally:
        # The sandbox's workers watch their own pipes, and end with it.
        process.kill()
        process.wait()
        process.stdout.close()
        with suppress(BrokenPipeError):
            process.stdin.close()


def _kill_on(cancel: threading.Event, process: subprocess.Popen[bytes]) -> None:
    while process.poll() is None:
        if cancel.wait(_CANCEL_SECONDS):
            process.kill()
            return
