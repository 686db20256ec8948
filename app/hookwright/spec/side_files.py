"""Text that a recipe keeps in a file beside the document."""

import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

from hookwright.spec.document import Conversion, Document
from hookwright.spec.fields import HOOK_FIELDS
from hookwright.spec.tree import KeyPath

ReadFile = Callable[[str], str | None]

_TEXT_PATH = re.compile(r"[\w./\\-]+\.(?:md|txt|prompt)|[\w.-]+[/\\][\w ./\\-]+\.md", re.IGNORECASE)
_SCRIPT_PATH = re.compile(r"[\w./\\-]+\.(?:py|sh)", re.IGNORECASE)


def resolve_side_files(document: Document, read: ReadFile) -> None:
    """Puts each side file's text in place of its name, or records it as missing."""
    folder = posixpath.dirname(document.source.path)
    for path, holder, name in list(_references(document)):
        relative = name.replace("\\", "/")
        # Microsoft's recipes count from `config/`, one folder above the document.
        for base in (folder, posixpath.join(folder, "..")):
            file = posixpath.normpath(posixpath.join(base, relative))
            if not posixpath.isabs(relative) and (text := read(file)) is not None:
                holder[str(path[-1])] = text
                document.side_files[path] = file
                document.conversions.append(Conversion(path, "side file", name, "its text"))
                break
        else:
            document.missing_side_files[path] = name
    if not document.missing_side_files and document.side_files:
        document.envelope.pop("contentFiles", None)


def _references(document: Document) -> Iterator[tuple[KeyPath, dict[str, Any], str]]:
    fields: list[tuple[KeyPath, dict[str, Any], re.Pattern[str]]] = [
        (("properties", "instructions"), document.properties, _TEXT_PATH)
    ]
    for hook in document.hooks:
        fields.append(((*hook.path, "prompt"), hook.fields, _TEXT_PATH))
        fields.append(((*hook.path, "script"), hook.fields, _SCRIPT_PATH))
    for path, holder, pattern in fields:
        value = holder.get(str(path[-1]))
        if isinstance(value, str) and len(value) < 260 and pattern.fullmatch(value.strip()):
            yield path, holder, value.strip()

    content_files = document.envelope.get("contentFiles")
    for key, name in content_files.items() if isinstance(content_files, dict) else ():
        field = re.split(r"[./]", key)[-1]
        if document.kind == "GlobalHook" and document.hooks and field in HOOK_FIELDS:
            yield ("properties", "hook", field), document.hooks[0].fields, str(name)
        else:
            yield ("properties", key), document.properties, str(name)
