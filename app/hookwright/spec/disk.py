"""Finds a hook set's files among the paths that a user names."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from hookwright.spec import archive, limits
from hookwright.spec.gather import PASSED_OVER_FOLDERS, Gathering, outside_passed_over_folders
from hookwright.spec.hook_set import HookSet, decode, is_hook_path, is_suite
from hookwright.spec.tree import ReadError


def load(paths: Iterable[Path]) -> HookSet:
    """Files, folders and zips. A file reached by two routes counts once."""
    gathering, seen = Gathering(), set()
    for given in paths:
        if not given.exists():
            raise ReadError("There is no such file or folder.", path=str(given))
        if given.suffix.lower() == ".zip" and given.is_file():
            _add_zip(gathering, given)
            continue
        root = (given if given.is_dir() else given.parent).resolve()
        for path in walk(given) if given.is_dir() else [given]:
            if path.resolve() not in seen:
                seen.add(path.resolve())
                name = posixpath.normpath(path.as_posix())
                gathering.add(name, partial(_read, root, path, name), is_named=path == given)
    return gathering.hook_set()


def read_text(path: Path) -> str:
    return decode(_bounded(path), path.as_posix())


def walk(folder: Path) -> Iterator[Path]:
    """The YAML and JSON files below a folder, suites included, in a stable order."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(set(folders) - PASSED_OVER_FOLDERS)
        wanted = (name for name in sorted(names) if is_hook_path(name) or is_suite(name))
        yield from filter(Path.is_file, (Path(parent, name) for name in wanted))


def _bounded(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(limits.FILE_BYTES + 1)


def _read(root: Path, document: Path, document_name: str, name: str) -> bytes | None:
    if name == document_name:
        return _bounded(document)
    # A document may be a stranger's, so its side files stay inside the folder that was given.
    is_inside = os.path.isfile(name) and Path(name).resolve().is_relative_to(root)
    return _bounded(Path(name)) if is_inside else None


def _add_zip(gathering: Gathering, path: Path) -> None:
    folder = posixpath.normpath(path.as_posix())
    with path.open("rb") as file:
        members = archive.members(file, folder)
        readers = {
            f"{folder}/{name}": members[name] for name in outside_passed_over_folders(members)
        }
        gathering.add_all(readers, lambda name: readers[name]() if name in readers else None)
