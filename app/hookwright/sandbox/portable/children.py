"""Starts one of this package's functions in a process that holds none of the user's secrets."""

import json
import os
import subprocess
import sys

_BOOT = """
import importlib, json, sys
sys.path[:], module, function, arguments = json.loads(sys.argv[1])
getattr(importlib.import_module(module), function)(*arguments)
"""
_NEEDED_VARIABLES = ("SYSTEMROOT", "TEMP", "TMP", "TMPDIR", "LD_LIBRARY_PATH")


def start(module: str, function: str, *arguments: object, stderr: int) -> "subprocess.Popen[bytes]":
    order = [[os.path.abspath(path) for path in sys.path], module, function, arguments]
    # On Windows a virtual environment's python.exe only starts this one, and has another pid.
    python = sys._base_executable  # type: ignore[attr-defined]
    return subprocess.Popen(
        [python, "-I", "-S", "-X", "utf8", "-c", _BOOT, json.dumps(order)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={name: os.environ[name] for name in _NEEDED_VARIABLES if name in os.environ},
        # Either of these keeps Ctrl-C for the owner, which then stops its workers in order.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
