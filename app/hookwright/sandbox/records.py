"""What goes into the sandbox, and what comes out."""

from dataclasses import dataclass
from typing import Literal

EngineName = Literal["native", "portable"]


@dataclass(frozen=True)
class Script:
    source: str
    language: Literal["python", "bash"]


@dataclass(frozen=True)
class ScriptRun:
    stdin: str
    stdout: str
    stderr: str
    exit_code: int | None  # None if it was stopped or never ran; -N if signal N ended it
    seconds: float
    timed_out: bool
    obstacle: str | None  # why this run says nothing about how the script does elsewhere
    engine: EngineName


class Cancelled(Exception):  # noqa: N818
    """The caller cancelled the run, or closed the sandbox under it."""
