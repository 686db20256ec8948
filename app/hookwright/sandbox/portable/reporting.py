"""What a portable worker tells its owner while a script runs."""

import json
from typing import BinaryIO


def send(pipe: BinaryIO, *message: object) -> None:
    pipe.write(json.dumps(message).encode() + b"\n")
    pipe.flush()


class RunReport:
    """Output goes out as it is written, so that a run that is stopped keeps it."""

    def __init__(self, pipe: BinaryIO) -> None:
        self._pipe = pipe
        self.obstacle: str | None = None

    def stdout(self, data: bytes) -> None:
        send(self._pipe, "stdout", data.decode("latin-1"))

    def stderr(self, data: bytes) -> None:
        send(self._pipe, "stderr", data.decode("latin-1"))

    def meet(self, obstacle: str) -> None:
        """The first obstacle is the cause of whatever follows, a time-out included."""
        if not self.obstacle:
            self.obstacle = obstacle
            self.doubt_a_time_out(obstacle)

    def doubt_a_time_out(self, cause: str) -> None:
        send(self._pipe, "if stopped", cause)
