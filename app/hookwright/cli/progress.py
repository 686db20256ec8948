"""Shows on stderr how far a long command has got. A quick command shows nothing."""

import shutil
import sys
import time
from typing import Self

from hookwright.cli.output import say

_QUIET_SECONDS = 1.0
_SECONDS_BETWEEN_REDRAWS = 0.1
_SECONDS_BETWEEN_LOG_LINES = 5.0


class Progress:
    """A terminal gets one line that is redrawn, and a log gets a line now and then."""

    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._next_at = time.monotonic() + _QUIET_SECONDS * (1 if self._is_terminal else 2)
        self._width = 0  # of the line that is on the terminal

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def update(self, doing: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now < self._next_at:
            return
        printable = "".join(letter if letter.isprintable() else "?" for letter in doing)
        line = f"{printable}: {done:,} of {total:,}"
        if self._is_terminal:
            self._draw(line[: shutil.get_terminal_size().columns - 1])
            self._next_at = now + _SECONDS_BETWEEN_REDRAWS
        else:
            say(line)
            self._next_at = now + _SECONDS_BETWEEN_LOG_LINES

    def clear(self) -> None:
        """Call this before printing anything else."""
        if self._width:
            self._draw("")

    def _draw(self, line: str) -> None:
        # Spaces rub out the old line, since not every Windows console knows the escape for that.
        sys.stderr.write(f"\r{' ' * self._width}\r{line}")
        sys.stderr.flush()
        self._width = len(line)
