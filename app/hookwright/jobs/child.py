"""A job's process. It reads one order, writes events a line each, and ends with its input."""

import json
import os
import sys
import threading

from hookwright.errors import HookwrightError

_NICENESS = 15


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    # Imports take a while, so they come after the priority has dropped.
    from hookwright.jobs.tasks import TASKS
    from hookwright.llm import Model
    from hookwright.sandbox import Sandbox
    from hookwright.simulation.workers import Workers

    order = json.loads(sys.stdin.buffer.readline() or sys.exit())
    threading.Thread(target=_end_with_parent, daemon=True).start()
    model = Model(**order["model"]) if order["model"] else None
    with Sandbox(unconfined=order["unconfined"], low_priority=True) as sandbox:
        try:
            for event in TASKS[order["task"]](Workers(sandbox, model), **order["arguments"]):
                print(json.dumps(event), flush=True)
        except HookwrightError as error:
            print(json.dumps({"kind": "error", "message": str(error)}), flush=True)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, BrokenPipeError):  # The parent has gone, or is going.
        os._exit(1)
