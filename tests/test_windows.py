import subprocess
import sys

WITHOUT_POSIX = """
import importlib, os, pkgutil, select, signal, sys

# These two choose their own code by platform.
import platformdirs, psutil

import hookwright

for module in ("fcntl", "grp", "pwd", "resource", "termios", "pyseccomp"):
    sys.modules[module] = None
for module, names in (
    (os, "fork getuid geteuid setsid killpg nice O_PATH O_CLOEXEC O_NOFOLLOW O_DIRECTORY"),
    (signal, "SIGKILL SIGCHLD SIGPIPE SIGXFSZ"),
    (select, "poll"),
):
    for name in names.split():
        vars(module).pop(name, None)

NEVER_IMPORTED_ON_WINDOWS = (
    "hookwright.sandbox.native.",
    "hookwright.sandbox.portable.guest.",
    "hookwright.sandbox.warm.",
    "hookwright.workspace.migrations",
)
for found in pkgutil.walk_packages(hookwright.__path__, "hookwright."):
    if not found.name.startswith(NEVER_IMPORTED_ON_WINDOWS):
        importlib.import_module(found.name)
"""


def test_everything_imports_without_what_windows_lacks():
    result = subprocess.run([sys.executable, "-c", WITHOUT_POSIX], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
