"""Runs one Python or bash script in confinement."""

from hookwright.sandbox.machine import Confinement, confinement
from hookwright.sandbox.pool import Sandbox
from hookwright.sandbox.records import Cancelled, EngineName, Script, ScriptRun

__all__ = [
    "Cancelled",
    "Confinement",
    "EngineName",
    "Sandbox",
    "Script",
    "ScriptRun",
    "confinement",
]
