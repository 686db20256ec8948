"""Brings pasted text, files and zips into a draft."""

import io
import posixpath
from collections.abc import Callable, Mapping
from functools import partial

from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.spec import archive, render
from hookwright.spec.gather import Gathering, outside_passed_over_folders
from hookwright.spec.hook_set import HookFile, HookSet, is_hook_path
from hookwright.spec.layouts import file_stem, free_path
from hookwright.spec.tree import is_json

PASTED = "pasted.yaml"


def gather(uploads: Mapping[str, bytes]) -> HookSet:
    """A single file must hold hooks. Among several, and in a zip, the rest are passed over."""
    readers: dict[str, Callable[[], bytes]] = {}
    for name, data in uploads.items():
        if name.lower().endswith(".zip"):
            readers |= archive.members(io.BytesIO(data), name)
        else:
            readers[posixpath.normpath(name.replace("\\", "/"))] = partial(bytes, data)

    def read(name: str) -> bytes | None:
        return readers[name]() if name in readers else None

    gathering = Gathering()
    if len(readers) == 1:
        gathering.add(next(iter(readers)), read, is_named=True)
    else:
        gathering.add_all(outside_passed_over_folders(readers), read)
    return gathering.hook_set()


def add(draft: Draft, found: HookSet) -> tuple[Draft, str]:
    """The draft with these files in it, and a report. No file that is there is overwritten."""
    if not found.hook_files and not found.suites:
        raise HookwrightError("No hook was found in that. Paste or choose YAML, JSON or curl.")
    files, opened = dict(found.files), []
    suites = "\n".join(found.files[suite] for suite in found.suites)
    for file in found.hook_files:
        if file.error and not file.text:
            raise file.error
        files.pop(file.path)
        for path, text in _as_kept(file, suites).items():
            opened.append(path := free_path(path, files))
            files[path] = text
    # Side files and suites point at their neighbours, so on a clash they all move together.
    folder = ""
    if files.keys() & draft.files.keys():
        folder = free_path("imported", {p.split("/")[0] for p in draft.files}) + "/"
    added = Draft(draft.files | {folder + path: text for path, text in files.items()})
    return added.opening(folder + next(iter(opened or files))), _report(found)


def _as_kept(file: HookFile, suites: str) -> dict[str, str]:
    """YAML stays its author's. JSON and curl hold no comments, so they become YAML v2."""
    stem = posixpath.splitext(file.path)[0]
    if file.path == PASTED and len(file.documents) == 1:
        stem = file_stem(file.documents[0].name)
    is_yaml = not is_json(file.text) and not any(d.source.is_excerpt for d in file.documents)
    # A suite that names a file would lose it under another suffix.
    if file.error or is_yaml or posixpath.basename(file.path) in suites:
        return {
            file.path
            if is_hook_path(file.path) and file.path != PASTED
            else f"{stem}.yaml": file.text
        }
    # Of several PUTs to one name, the last is what the agent would hold.
    latest = {(d.kind, d.name) if d.source.is_excerpt else d: d for d in file.documents}
    if file.path.lower().endswith(".json") and len(file.documents) == 1:
        return {f"{stem}.yaml": render.to_yaml(file.documents)}
    files: dict[str, str] = {}
    for document in latest.values():
        path = posixpath.join(posixpath.dirname(stem), f"{file_stem(document.name)}.yaml")
        files[free_path(path, files)] = render.to_yaml([document])
    return files


def _report(found: HookSet) -> str:
    hooks, unreadable = len(found.hooks), sum(bool(file.error) for file in found.hook_files)
    converted = dict.fromkeys(str(c) for document in found.documents for c in document.conversions)
    names = [(d.source.path, d.kind, d.name) for d in found.documents if d.source.is_excerpt]
    parts = [f"Read {hooks} hook{'' if hooks == 1 else 's'}."]
    parts += [f"Converted {', '.join(list(converted)[:8])}."] if converted else []
    parts += ["Of several requests to one name, the last is kept."] * (len(set(names)) < len(names))
    parts += [f"{unreadable} of the files need mending."] if unreadable else []
    return " ".join(parts)
