"""A job's process. It reads one order, writes events a line each, and ends with its input."""

import json
import os
import sys
import threading
from importlib import import_module

from hookwright.errors import HookwrightError

_NICENESS = 15


def main() -> None:
    if sys.platform != "win32":  # There the parent sets the priority.
        os.nice(_NICENESS)
    line = sys.stdin.buffer.readline()
    if not line:
        return
    order = json.loads(line)
    threading.Thread(target=_end_with_parent, args=(_take_over_stdin(),), daemon=True).start()

    # Imports take a while, so they come after the priority has dropped.
    from hookwright.llm import Model
    from hookwright.sandbox import Sandbox
    from hookwright.simulation.workers import Workers

    task = getattr(import_module(order["module"]), order["function"])
    model = Model(**order["model"]) if order["model"] else None
    try:
        with Sandbox(unconfined=order["unconfined"], low_priority=True) as sandbox:
            for event in task(Workers(sandbox, model), *order["args"], **order["kwargs"]):
                print(json.dumps(event), flush=True)
    except HookwrightError as error:
        print(json.dumps({"kind": "error", "message": str(error)}), flush=True)


def _take_over_stdin() -> int:
    """Moves the pipe to a descriptor of its own.

    On Windows, a read that waits on stdin holds up every library that is loaded and every
    program that is started, since each looks at stdin first.
    """
    pipe = os.dup(0)
    nothing = os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    try:
        main()
    except (KeyboardInterrupt, BrokenPipeError):  # The parent has gone, or is going.
        os._exit(1)
