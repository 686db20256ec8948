"""A portable worker's life: read a request, run it in a new interpreter, say how it ended.

It is a process of its own so that its owner can stop a run that sleeps, spins or crashes.
"""

import json
import os
import shutil
import threading
import time
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from hookwright.sandbox.portable.reporting import RunReport, send


def serve(folder: str, image: str) -> None:
    requests, replies = os.fdopen(_take_over(0), "rb"), os.fdopen(_take_over(1), "wb")
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_run_each, args=(waiting, replies, folder, image), daemon=True).start()
    for line in requests:
        waiting.put(line)
    # The owner has died, perhaps in the middle of a run.
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _take_over(descriptor: int) -> int:
    """Moves a pipe off its standard number, where a library could write to it or wait on it."""
    pipe = os.dup(descriptor)
    os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    return pipe


def _run_each(waiting: SimpleQueue[bytes], replies: BinaryIO, folder: str, image: str) -> None:
    try:
        # Here a failure reaches the owner, and a slow load is not on any script's time.
        from hookwright.sandbox.portable.bash import BashRun
        from hookwright.sandbox.portable.python import PythonRunner

        python = PythonRunner(Path(folder), Path(image))
        send(replies, "ready")
        while True:
            language, source, stdin, attachment, now = json.loads(waiting.get())
            report = RunReport(replies)
            shift = None if now is None else now - time.time()
            python.lay_out(source, attachment)
            if language == "python":
                status = python.run_script(source, stdin, shift, report)
            else:
                status = BashRun(python, report, shift).run(source, stdin, attachment)
            is_clean = python.wipe(report)
            send(replies, "ended", status, report.obstacle, is_clean)
    except BaseException as error:  # a panic in Rust is no `Exception`
        send(replies, "failed", f"The portable sandbox failed ({str(error)[:200]}).")
