"""Chooses the engine that runs scripts on this machine, and starts its workers."""

import os
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Protocol, assert_never

from hookwright.errors import HookwrightError
from hookwright.sandbox.native import machine
from hookwright.sandbox.records import Confinement, EngineName, RunRequest, Script, ScriptRun

_PORTABLE_PACKAGES = ("wasmtime", "componentize_py", "bashkit")
_INSTALL = 'Run `pip install ".[portable]"` in Hookwright\'s folder to add the portable sandbox.'


class ScriptWorker(Protocol):
    """A process that runs one script at a time, each in a fresh confinement."""

    reusable: bool  # whether its last run left it fit for another
    dedicated_to: Script | None  # the only script that it may run from now on

    def run(self, request: RunRequest) -> ScriptRun: ...

    def is_alive(self) -> bool: ...

    def stop(self) -> None: ...


def confinement(engine: EngineName | None = None) -> Confinement:
    """How scripts run here: on `engine`, or that of HOOKWRIGHT_SANDBOX, or the best there is."""
    match engine or os.environ.get("HOOKWRIGHT_SANDBOX", "").strip().lower():
        case "native":
            return machine.native_confinement()
        case "portable":
            return _portable_confinement()
        case "":
            return _best_confinement()
        case other:
            raise HookwrightError(
                f"HOOKWRIGHT_SANDBOX is {other!r}. Set it to native or portable, or unset it."
            )


def _best_confinement() -> Confinement:
    native = machine.native_confinement()
    if native.available:
        return native
    portable = _portable_confinement()
    return portable if portable.available else replace(native, detail=f"{native.detail} {_INSTALL}")


def _portable_confinement() -> Confinement:
    if all(map(find_spec, _PORTABLE_PACKAGES)):
        detail = "Scripts are confined by the portable sandbox (WebAssembly, and bashkit for bash)."
        return Confinement("portable", True, detail)
    return Confinement("portable", False, f"Scripts cannot run yet. {_INSTALL}")


def start_worker(
    engine: EngineName, *, unconfined: bool, low_priority: bool, cancelled: Callable[[], bool]
) -> ScriptWorker:
    # Each engine's imports work only where that engine does.
    match engine:
        case "native":
            from hookwright.sandbox.native.worker import NativeWorker

            return NativeWorker(unconfined=unconfined, low_priority=low_priority)
        case "portable":
            from hookwright.sandbox.portable.worker import PortableWorker

            return PortableWorker(low_priority=low_priority, cancelled=cancelled)
        case _:
            assert_never(engine)
