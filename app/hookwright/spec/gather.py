"""Picks a hook set out of a folder, a zip or an upload, and passes over the rest."""

import re
from collections.abc import Callable, Iterable

from hookwright.spec import limits
from hookwright.spec.hook_set import (
    HookFile,
    HookSet,
    decode,
    is_hook_path,
    is_suite,
    read_file,
    read_if_about_hooks,
)
from hookwright.spec.tree import ReadError

ReadBytes = Callable[[str], bytes | None]

PASSED_OVER_FOLDERS = frozenset(
    {".git", ".venv", "venv", "node_modules", "__pycache__", "__MACOSX", ".terraform"}
    | {".claude", ".cursor", ".hookwright"}
)
# promtool, for one, also names its files *.test.yaml.
_OUR_SUITE = re.compile(r"""\b(?:hooks|cases|expect)["']?\s*:""", re.IGNORECASE)


class Gathering:
    def __init__(self) -> None:
        self.files: dict[str, str] = {}
        self.hook_files: dict[str, HookFile] = {}

    def hook_set(self) -> HookSet:
        return HookSet(self.files, list(self.hook_files.values()))

    def add_all(self, paths: Iterable[str], read: ReadBytes) -> None:
        for path in paths:
            if is_hook_path(path) or is_suite(path):
                self.add(path, read, is_named=False)

    def add(self, path: str, read: ReadBytes, *, is_named: bool) -> None:
        """A file that the user named must hold hooks. Any other is kept only if it does."""

        def side_file(name: str) -> str | None:
            if (data := read(name)) is None:
                return None
            self.files[name] = decode(data, name)
            return self.files[name]

        data = read(path) or b""
        try:
            text = decode(data, path)
        except ReadError as error:
            # Hooks in a wrong encoding must be reported, but someone's large data file must not.
            start = data[: limits.FILE_BYTES // 8].decode(errors="replace")
            if is_named or is_suite(path) or read_if_about_hooks(path, start, lambda _: None):
                self.hook_files[path] = HookFile(path, "", error=error)
            return
        if is_suite(path):
            if is_named or _OUR_SUITE.search(text):
                self.files[path] = text
        elif file := (read_file if is_named else read_if_about_hooks)(path, text, side_file):
            self.files[path], self.hook_files[path] = text, file


def outside_passed_over_folders(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if PASSED_OVER_FOLDERS.isdisjoint(path.split("/")[:-1]))
