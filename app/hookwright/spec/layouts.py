"""A hook set's files as they are exported."""

import posixpath
import re
from collections.abc import Container
from dataclasses import replace
from typing import Literal

from hookwright.errors import HookwrightError
from hookwright.spec.document import Document
from hookwright.spec.hook_set import HookSet
from hookwright.spec.render import to_recipe

Layout = Literal["folder", "recipe"]


def lay_out(hook_set: HookSet, layout: Layout) -> dict[str, str]:
    """`folder` is every file as it is. `recipe` is the documents alone, in Microsoft's layout."""
    if layout == "folder":
        return without_common_folder(hook_set.files)
    files: dict[str, str] = {}
    for document in hook_set.require_readable().documents:
        for path, text in _recipe_files(document).items():
            if path.lower() in map(str.lower, files):
                raise HookwrightError(f"Two documents would be written to {path}. Rename one.")
            files[path] = text
    return files


def without_common_folder(files: dict[str, str]) -> dict[str, str]:
    if not files:
        return {}
    whole = {posixpath.abspath(path): text for path, text in files.items()}
    common = posixpath.commonpath([posixpath.dirname(path) for path in whole])
    return {posixpath.relpath(path, common): text for path, text in whole.items()}


def file_stem(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:80] or "hook"


def free_path(path: str, taken: Container[str]) -> str:
    """The path, numbered if another file has it."""
    folder, name = posixpath.split(path)
    stem, dot, suffix = name.partition(".")
    number = 1
    while path in taken:
        number += 1
        path = posixpath.join(folder, f"{stem}-{number}{dot}{suffix}")
    return path


def _recipe_files(document: Document) -> dict[str, str]:
    stem = file_stem(document.name)
    if document.kind == "GlobalHook":
        return {f"config/hooks/{stem}.yaml": to_recipe(document)}
    if not document.named:
        raise HookwrightError(f"{document.source.path} is a fragment. Name its agent first.")
    files, instructions = {}, document.properties.get("instructions")
    if isinstance(instructions, str) and not document.missing_side_files:
        side_file = f"subagents/{stem}.instructions.md"
        files[f"config/{side_file}"] = instructions
        document = replace(document, properties=document.properties | {"instructions": side_file})
    return files | {f"config/subagents/{stem}.yaml": to_recipe(document)}
