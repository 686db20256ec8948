"""Text that is kept in a file beside the document, and modules that lie beside a script."""

import posixpath
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import lru_cache
from typing import Any

from hookwright.spec import bundles, limits
from hookwright.spec.document import Document, Hook, Module
from hookwright.spec.fields import HOOK_FIELDS
from hookwright.spec.file_text import clean
from hookwright.spec.python_files import read_python
from hookwright.spec.spelling import Conversion
from hookwright.spec.tree import KeyPath, ReadError

ReadFile = Callable[[str], str | None]

_TEXT_PATH = re.compile(r"[\w./\\-]+\.(?:md|txt|prompt)|[\w.-]+[/\\][\w ./\\-]+\.md", re.IGNORECASE)
_SCRIPT_PATH = re.compile(r"[\w./\\-]+\.(?:py|sh)", re.IGNORECASE)
_IMPORT = re.compile(r"(?:^|[:;])[ \t]*import[ \t](?:\\\n|[^\n#;])*", re.MULTILINE)
_FROM = re.compile(r"\bfrom[ \t]+(\w+)[\w.]*[ \t]+import\b")


def resolve_side_files(document: Document, read: ReadFile) -> None:
    """Puts each side file's text in place of its name, or records it as missing."""
    folder = posixpath.dirname(document.source.path)
    for path, holder, name in list(_references(document)):
        relative = name.replace("\\", "/")
        # Microsoft's recipes count from `config/`, one folder above the document.
        for base in (folder, posixpath.join(folder, "..")):
            if not posixpath.isabs(relative) and (found := _find(base, relative, read)):
                file, holder[str(path[-1])] = found
                document.side_files[path] = file
                document.conversions.append(Conversion(path, "side file", name, "its text"))
                break
        else:
            document.missing_side_files[path] = name
    if not document.missing_side_files and document.side_files:
        document.envelope.pop("contentFiles", None)
    _bundle_modules(document, read)


def _find(folder: str, name: str, read: ReadFile) -> tuple[str, str] | None:
    """The file's path and text. macOS stores an accent apart from its letter, so both are tried."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    for spelling in dict.fromkeys(spellings):
        path = posixpath.normpath(posixpath.join(folder, spelling))
        if (text := read(path)) is not None:
            return path, clean(text)
    return None


def _bundle_modules(document: Document, read: ReadFile) -> None:
    scripts = [hook for hook in document.hooks if hook.is_command and hook.language == "python"]
    modules = {hook: found for hook in scripts if (found := _modules_of(hook, read))}
    if modules:
        document.authored_properties = deepcopy(document.properties)
    for hook, found in modules.items():
        document.modules[hook.text_path] = found
        texts = {name: module.text for name, module in found.items()}
        hook.fields[hook.text_field] = bundles.bundle(hook.text, texts)


def _modules_of(hook: Hook, read: ReadFile) -> dict[str, Module]:
    """Those that the script imports, and those that they import in turn."""
    document = hook.document
    script_path = document.side_files.get(hook.text_path, document.source.path)
    folder = posixpath.dirname(script_path)
    modules: dict[str, Module] = {}
    waiting = [hook.text]
    while waiting:
        for name in _imported_names(waiting.pop()):
            found = None if name in modules else _find(folder, f"{name}.py", read)
            if found and found[0] != script_path:
                modules[name] = Module(*found)
                waiting.append(modules[name].text)
        if len(modules) > limits.MODULES_PER_SCRIPT:
            raise ReadError(f"A script imports over {limits.MODULES_PER_SCRIPT} modules.")
    return modules


@lru_cache(maxsize=64)
def _imported_names(text: str) -> tuple[str, ...]:
    """Python's own modules are left out: a hook's script may well be called `secrets.py`."""
    words = {word for found in _IMPORT.finditer(text) for word in re.findall(r"\w+", found[0])}
    first_words = {found[1] for found in _FROM.finditer(text)}
    # Most scripts import nothing else, and need not be parsed.
    if (words | first_words) - {"import", "as"} <= sys.stdlib_module_names:
        return ()
    names = (statement.module for statement in read_python(text).imports)
    return tuple(name for name in dict.fromkeys(names) if name not in sys.stdlib_module_names)


def _references(document: Document) -> Iterator[tuple[KeyPath, dict[str, Any], str]]:
    fields: list[tuple[KeyPath, dict[str, Any], re.Pattern[str]]] = [
        (("properties", "instructions"), document.properties, _TEXT_PATH)
    ]
    for hook in document.hooks:
        fields.append(((*hook.path, "prompt"), hook.fields, _TEXT_PATH))
        fields.append(((*hook.path, "script"), hook.fields, _SCRIPT_PATH))
    for path, holder, pattern in fields:
        value = holder.get(str(path[-1]))
        name = value.strip() if isinstance(value, str) and len(value) < 260 else ""
        if pattern.fullmatch(unicodedata.normalize("NFC", name)):
            yield path, holder, name

    content_files = document.envelope.get("contentFiles")
    for key, name in content_files.items() if isinstance(content_files, dict) else ():
        field = re.split(r"[./]", key)[-1]
        if document.kind == "GlobalHook" and document.hooks and field in HOOK_FIELDS:
            yield ("properties", "hook", field), document.hooks[0].fields, str(name)
        else:
            yield ("properties", key), document.properties, str(name)
