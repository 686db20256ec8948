"""The files that starters put beside a hook, and how to tell a copy's age.

A copy's first line holds its version and the digest of the rest, so that one which somebody has
edited is never taken for an old one and replaced.
"""

import hashlib
import re
from functools import cache
from importlib.resources import files
from typing import Literal

GUARD_MODULE = "command_guard"
SECRETS_MODULE = "secret_shapes"
# Raise it in each release that changes either file.
VERSION = 1
# Of the current files, so that lint need not build them. A test says when one is out of date.
DIGESTS = {GUARD_MODULE: "c734528ffeee", SECRETS_MODULE: "7b1e985cd88f"}

_FIRST_LINE = re.compile(r"# Hookwright's (\w+), version (\d{1,6}), digest (\w+)\.")

CopyState = Literal["current", "older", "newer", "edited"]


@cache
def current_text(module: str) -> str | None:
    from hookwright.effects.joining import joined_guard

    if module == GUARD_MODULE:
        body = joined_guard()
    elif module == SECRETS_MODULE:
        body = files("hookwright").joinpath("secret_shapes.py").read_text("utf-8")
    else:
        return None
    return f"# Hookwright's {module}, version {VERSION}, digest {_digest(body)}.\n{body}"


def state_of(module: str, text: str) -> CopyState | None:
    """None for a file that Hookwright did not write."""
    first_line, _, body = text.partition("\n")
    found = _FIRST_LINE.fullmatch(first_line)
    if not found or found[1] != module or module not in DIGESTS:
        return None
    if found[3] != _digest(body):
        return "edited"
    if (int(found[2]), found[3]) == (VERSION, DIGESTS[module]):
        return "current"
    return "newer" if int(found[2]) > VERSION else "older"


def _digest(body: str) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest()[:12]
