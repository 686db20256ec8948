"""Landlock, seccomp and a user of the worker's own, straight through the C library."""

import ctypes
import os
import stat
import struct
from collections.abc import Callable

_libc = ctypes.CDLL(None, use_errno=True)

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
_SCOPE_SOCKETS_AND_SIGNALS = 3

_SET_SECCOMP, _SET_SECUREBITS, _SET_SUBREAPER, _SET_NO_NEW_PRIVS, _AMBIENT = 22, 28, 36, 38, 47
_KEEP_CAPABILITIES_ACROSS_SETUID = 4
_DAC_OVERRIDE = 1

# Neither distributions nor systemd hand these out, and rootless containers still map them.
_SPARE_USERS = range(60578, 61184)


def landlock_version() -> int:
    try:
        return _call(_libc.syscall, _CREATE_RULESET, 0, 0, 1)
    except OSError:
        return 0


def adopt_orphans() -> None:
    _call(_libc.prctl, _SET_SUBREAPER, 1, 0, 0, 0)


def prepare(
    readable: list[str], writable: list[str], version: int, program: str
) -> Callable[[], None]:
    """Filters this process's system calls, and returns what shuts a fork into its own domain."""
    ruleset = _ruleset(readable, writable, version)
    _call(_libc.prctl, _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    code = bytes.fromhex(program)
    instructions = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(instructions))
    _call(_libc.prctl, _SET_SECCOMP, 2, header, 0, 0)

    def confine() -> None:
        _call(_libc.syscall, _RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)

    return confine


def leave_root(folder: str) -> None:
    """Root is exempt from the limit on processes, and from much else."""
    user = _SPARE_USERS[os.getpid() % len(_SPARE_USERS)]
    for parent, _, files in os.walk(folder):
        for name in ".", *files:
            os.chown(f"{parent}/{name}", user, user, follow_symlinks=False)
    for pipe in 1, 2:  # or `> /dev/stderr` could not reopen it
        os.chown(pipe, user, user)
    # A Python in root's home stays within reach by one capability. Landlock still applies.
    needed = [os.path.dirname(folder), *map(os.path.realpath, os.scandir(f"{folder}/bin"))]
    kept = 0 if all(map(_open_to_all, needed)) else 1 << _DAC_OVERRIDE
    _call(_libc.prctl, _SET_SECUREBITS, _KEEP_CAPABILITIES_ACROSS_SETUID, 0, 0, 0)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)
    version_3 = struct.pack("Ii", 0x20080522, 0)
    _call(_libc.capset, version_3, struct.pack("6I", kept, kept, kept, 0, 0, 0))
    if kept:
        _call(_libc.prctl, _AMBIENT, 2, _DAC_OVERRIDE, 0, 0)


def tasks_of_this_user() -> int:
    user, count = os.getuid(), 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            threads = os.stat(f"/proc/{pid}/task")
        except OSError:
            continue
        if threads.st_uid == user:
            count += threads.st_nlink - 2
    return count


def _open_to_all(path: str) -> bool:
    parent = os.path.dirname(path)
    if not os.stat(path).st_mode & stat.S_IXOTH:
        return False
    return parent == path or _open_to_all(parent)


def _ruleset(readable: list[str], writable: list[str], version: int) -> int:
    everything = (1 << min(12 + version, 15)) - 1  # versions 2 and 3 each added a right
    scopes = _SCOPE_SOCKETS_AND_SIGNALS if version >= 6 else 0
    attributes = struct.pack("3Q", everything, 0, scopes)
    ruleset = _call(_libc.syscall, _CREATE_RULESET, attributes, len(attributes), 0)
    grants = dict.fromkeys(readable, _EXECUTE | _READ_FILE | _READ_DIR)
    grants |= dict.fromkeys(writable, everything & ~_MAKE_DEVICES)
    for path, rights in grants.items():
        if not os.path.isdir(path):
            rights &= _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
        handle = os.open(path, os.O_PATH)
        _call(_libc.syscall, _ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, handle), 0)
        os.close(handle)
    return ruleset


def _call(function: Callable[..., int], *arguments: int | bytes) -> int:
    result = function(*[ctypes.c_long(a) if isinstance(a, int) else a for a in arguments])
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
