"""Runs an outside linter once over many scripts. The scripts are read, never run."""

import json
import os
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from hookwright.errors import HookwrightError

_SECONDS = 120


Reports = dict[str, list[dict[str, Any]]]  # what the linter says about each text


def ruff(options: Sequence[str], texts: Iterable[str]) -> Reports:
    distinct = list(dict.fromkeys(texts))
    found = _run("ruff", options, distinct, ".py") if distinct else []
    return _by_text(distinct, found, "filename")


def shellcheck(options: Sequence[str], texts: Iterable[str]) -> Reports:
    distinct = list(dict.fromkeys(texts))
    found = _run("shellcheck", options, distinct, ".sh")["comments"] if distinct else []
    return _by_text(distinct, found, "file")


def _by_text(texts: list[str], found: list[dict[str, Any]], file_key: str) -> Reports:
    reports: Reports = {text: [] for text in texts}
    for each in found:
        reports[texts[int(Path(each[file_key]).stem)]].append(each)
    return reports


def _run(program: str, options: Sequence[str], texts: Sequence[str], suffix: str) -> Any:
    """The program's JSON. Each text is in a file named by its index."""
    # Both linters are dependencies, so they sit beside this interpreter, on PATH or not.
    folders = (sysconfig.get_path("scripts"), os.environ.get("PATH", ""))
    if not (executable := shutil.which(program, path=os.pathsep.join(folders))):
        raise HookwrightError(f"{program} is missing. Install Hookwright again to get it.")
    names = [f"{index}{suffix}" for index in range(len(texts))]
    with tempfile.TemporaryDirectory(prefix="hookwright-lint") as folder:
        for name, text in zip(names, texts, strict=True):
            Path(folder, name).write_bytes(text.encode(errors="replace"))
        try:
            result = subprocess.run(
                [executable, *options, *names],
                cwd=folder,
                # Nothing of the user's may reach it: SHELLCHECK_OPTS and RUFF_* are settings too.
                env={"LC_ALL": "C.UTF-8", "SYSTEMROOT": os.environ.get("SYSTEMROOT", "")},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise HookwrightError(f"{program} took over {_SECONDS} s. Lint fewer files.") from None
    try:
        return json.loads(result.stdout)
    except ValueError:
        reason = result.stderr.decode(errors="replace").strip()[-300:]
        raise HookwrightError(f"{program} failed with exit {result.returncode}. {reason}") from None
