"""Runs one Python or bash script in confinement.

Scripts run in worker processes. A worker's "owner" is the process that started it.
"""

from hookwright.sandbox.engines import confinement
from hookwright.sandbox.pool import Sandbox
from hookwright.sandbox.records import Cancelled, Confinement, EngineName, Script, ScriptRun

__all__ = [
    "Cancelled",
    "Confinement",
    "EngineName",
    "Sandbox",
    "Script",
    "ScriptRun",
    "confinement",
]
