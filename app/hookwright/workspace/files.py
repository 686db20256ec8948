"""The content of a hook set: relative paths and their text."""

import hashlib
import json
import re
from pathlib import PurePosixPath

from hookwright.errors import HookwrightError

Files = dict[str, str]

MAX_FILES = 1000
MAX_BYTES = 5_000_000
MAX_PATH = 240
_UNPORTABLE = re.compile(r"[\x00-\x1f\x7f\\:\ud800-\udfff]")


def check(files: Files) -> None:
    """Refuses what could not be written to a folder and read back the same."""
    if len(files) > MAX_FILES:
        raise HookwrightError(f"A hook set holds at most {MAX_FILES:,} files. Split this one.")
    size = sum(_size(path, text) for path, text in files.items())
    if size > MAX_BYTES:
        raise HookwrightError(
            f"A hook set holds at most {MAX_BYTES:,} bytes and this one has {size:,}. Split it."
        )
    taken = {str(folder) for path in files for folder in PurePosixPath(path.casefold()).parents}
    for path in files:
        if path.casefold() in taken:
            raise HookwrightError(f"{path!r} clashes with another file or folder. Rename it.")
        taken.add(path.casefold())


def _size(path: str, text: str) -> int:
    has_odd_part = any(part in ("", ".", "..") for part in path.split("/"))
    if len(path) > MAX_PATH or _UNPORTABLE.search(path) or has_odd_part:
        raise HookwrightError(
            f"{path[:MAX_PATH]!r} cannot name a file. Use a relative path of at most "
            f"{MAX_PATH} characters, such as hooks/guard.yaml."
        )
    try:
        return len(text.encode())
    except UnicodeEncodeError as error:
        raise HookwrightError(
            f"{path} holds half of a character at offset {error.start}. Type it again."
        ) from None


def digest(files: Files) -> str:
    return hashlib.sha256(json.dumps(files, sort_keys=True).encode()).hexdigest()


def changed_paths(before: Files, after: Files) -> list[str]:
    return sorted(path for path in before | after if before.get(path) != after.get(path))
