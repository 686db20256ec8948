"""Reports each use of what WebAssembly lacks, even if the script then catches the error.

A script that falls back on another path here would answer differently on a real machine.
"""

import _thread
import builtins
import errno
import hashlib
import io
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

from ...warm import terms

# What Linux has in these modules, and a hook might use.
_MISSING_NAMES = {
    os: """
        chown dup2 execv execve fchmod fchown fork fwalk get_terminal_size getegid geteuid getgid
        getgroups getloadavg getlogin getpgrp getppid getrandom getuid kill killpg lockf mkfifo nice
        pipe posix_spawn setsid spawnl spawnv statvfs sync system umask wait waitpid
    """,
    signal: "ITIMER_REAL alarm pause setitimer siginterrupt",
    time: "thread_time tzset",
    hashlib: "pbkdf2_hmac scrypt",
    shutil: "disk_usage",
}
_ONLY_ON_WINDOWS = {"_winapi", "msvcrt", "nt", "winreg", "winsound"}
# Python 3.13 dropped these, and the service's version is unknown.
_DROPPED_MODULES = {"cgi", "crypt", "distutils", "imghdr", "imp", "pipes", "telnetlib"}
_STREAMS = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}


def watch(report: Callable[[str], None]) -> None:
    def lacking(what: str) -> Callable[..., NoReturn]:
        def refuse(*_: object, **__: object) -> NoReturn:
            report(what)
            raise OSError(errno.ENOTSUP, f"The sandbox lacks {what}")

        return refuse

    subprocess.Popen._child_created = False  # type: ignore[attr-defined]
    _replace(subprocess.Popen, "__init__", lacking("a way to start a program from Python"))
    _replace(threading.Thread, "start", lacking("threads"))
    _replace(_thread, "start_new_thread", lacking("threads"))
    _replace(socket, "socketpair", lacking("asyncio"))
    for owner, name in (socket.socket, "__init__"), (socket, "getaddrinfo"):
        _replace(owner, name, _refuse_network)
    for module, names in _MISSING_NAMES.items():
        _watch_names(module, names.split(), report)
    _watch_imports(report)
    _adapt_open()


def _replace(owner: object, name: str, replacement: object) -> None:
    setattr(owner, name, replacement)


def _refuse_network(*_: object, **__: object) -> NoReturn:
    raise PermissionError(errno.EPERM, "Operation not permitted")


def _is_library(module_globals: dict[str, Any]) -> bool:
    """The standard library copes with what is missing by itself."""
    name = str(module_globals.get("__name__"))
    return name.partition(".")[0] in sys.stdlib_module_names


def _watch_names(module: ModuleType, names: list[str], report: Callable[[str], None]) -> None:
    def missing(name: str) -> NoReturn:
        if name in names and not _is_library(sys._getframe(1).f_globals):
            report(f"`{module.__name__}.{name}`")
        raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

    _replace(module, "__getattr__", missing)


def _watch_imports(report: Callable[[str], None]) -> None:
    real_import = builtins.__import__
    expected = (sys.stdlib_module_names - _ONLY_ON_WINDOWS) | _DROPPED_MODULES

    def watched_import(name: str, *more: Any, **options: Any) -> ModuleType:
        if name == "multiprocessing":  # which imports, and then fails in many ways
            report("a way to start a program from Python")
        try:
            return real_import(name, *more, **options)
        except ImportError as error:
            is_gap = error.name in expected and error.name not in sys.modules
            if is_gap and not _is_library(sys._getframe(1).f_globals):
                report(f"the module `{name}`")
            assert error.__traceback__
            error.__traceback__ = error.__traceback__.tb_next  # without this frame
            raise

    _replace(builtins, "__import__", watched_import)


def _adapt_open() -> None:
    """Adds the standard streams' paths, and the limit on open files, neither of which WASI has."""
    real_open: Any = io.open

    def open_file(file: Any, *more: Any, **options: Any) -> Any:
        if isinstance(file, str | os.PathLike) and (name := os.fspath(file)) in _STREAMS:
            return real_open(_STREAMS[name], *more, **options | {"closefd": False})
        try:
            opened = real_open(file, *more, **options)
        except OSError as error:
            error.__traceback__ = None  # without this frame
            raise
        if opened.fileno() >= terms.OPEN_FILES:
            opened.close()
            raise OSError(errno.EMFILE, "Too many open files")
        return opened

    for module in builtins, io:
        _replace(module, "open", staticmethod(open_file))
