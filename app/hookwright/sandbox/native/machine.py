"""What this machine can confine with, and what of it a script may read."""

import os
import shutil
import sys
from functools import cache

from hookwright.sandbox.records import Confinement

_ESCAPE = "For your own files, --unconfined runs them without a sandbox."

# Not the whole of /usr: container images keep applications and their settings there too.
_SYSTEM = """
    /bin /sbin /lib /lib64 /usr/bin /usr/sbin /usr/lib /usr/lib64 /usr/libexec /usr/share
    /usr/local/bin /usr/local/lib /nix/store
    /etc/ld.so.cache /etc/localtime /etc/mime.types /etc/ssl/openssl.cnf
    /dev/random /dev/urandom /dev/zero
"""


@cache
def native_confinement() -> Confinement:
    if sys.platform != "linux":
        return Confinement("native", False, "The native sandbox needs Linux or WSL 2.")
    from hookwright.sandbox.native import syscalls
    from hookwright.sandbox.warm import linux

    if not (version := linux.landlock_version()):
        return Confinement(
            "native",
            False,
            "Scripts do not run here, since this kernel offers no Landlock to confine them. "
            f"Use a newer kernel (Linux 5.13 or later with Landlock on, or WSL 2). {_ESCAPE}",
        )
    try:
        syscalls.program(version)
    except (OSError, RuntimeError):
        return Confinement(
            "native",
            False,
            "Scripts do not run here, since libseccomp is needed to confine them. "
            f"Install 2.5.2 or later (libseccomp2 on Debian and Ubuntu). {_ESCAPE}",
        )
    detail = f"Scripts are confined by Landlock (ABI {version}) and seccomp."
    return Confinement("native", True, detail)


def programs() -> dict[str, str]:
    """Programs that a script finds by name, wherever they are installed."""
    python = os.path.realpath(sys._base_executable)  # type: ignore[attr-defined]
    found = {"python": python, "python3": python}
    found |= {name: path for name in ("bash", "jq") if (path := shutil.which(name))}
    return {name: os.path.realpath(path) for name, path in found.items()}


def walls(*own_paths: str) -> dict[str, object]:
    """The arguments of `prepare` in warm/linux.py."""
    from hookwright.sandbox.native import syscalls
    from hookwright.sandbox.warm import linux

    version = linux.landlock_version()
    return {
        "readable": [*_readable_paths(), *own_paths],
        "version": version,
        "program": syscalls.program(version).hex(),
    }


def _readable_paths() -> list[str]:
    python = [
        os.path.join(sys.base_prefix, name) for name in ("lib", sys.platlibdir, "share/zoneinfo")
    ]
    # Debian links this from the standard library into /etc.
    python.append(os.path.join(os.path.dirname(os.__file__), "sitecustomize.py"))
    return [path for path in [*_SYSTEM.split(), *python] if os.path.exists(path)]
