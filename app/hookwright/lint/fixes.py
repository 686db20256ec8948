"""The edits that rules offer. Each counts as unsafe unless its rule passes it through `safe`."""

from dataclasses import replace
from typing import Any

from hookwright.lint.findings import Fix
from hookwright.spec import edit
from hookwright.spec.document import Document, Hook, Source
from hookwright.spec.tree import KeyPath


def safe(fix: Fix | None) -> Fix | None:
    """For a fix after which every hook gives the verdicts that it gave before."""
    return fix and replace(fix, is_unsafe=False)


def _resolve(about: Document | Hook, path: KeyPath) -> tuple[Document, KeyPath]:
    return (about.document, (*about.path, *path)) if isinstance(about, Hook) else (about, path)


def _written(about: Document | Hook, path: KeyPath) -> tuple[Source, KeyPath]:
    document, path = _resolve(about, path)
    return document.source, document.source.written_path(path)


def setting(title: str, about: Document | Hook, path: KeyPath, value: Any) -> Fix | None:
    document, path = _resolve(about, path)
    if path in document.side_files:  # The new text would take the place of the file's name.
        return None
    source, written = _written(document, path)
    return Fix(title, source, (edit.setting(source, written, value),))


def rewriting(title: str, hook: Hook, text: str | None) -> Fix | None:
    return None if text is None else setting(title, hook, (hook.text_field,), text)


def removing(about: Document | Hook, path: KeyPath) -> Fix:
    source, written = _written(about, path)
    return Fix(f"Remove `{path[-1]}`", source, (edit.removing(source, written),))


def renaming(about: Document | Hook, path: KeyPath, name: str) -> Fix:
    source, written = _written(about, path)
    return Fix(f"Rename to `{name}`", source, (edit.renaming(source, written, name),))


def then_removing(first: Fix | None, about: Document | Hook, path: KeyPath) -> Fix | None:
    """Both edits as one, so that a field never goes before what replaces it is there."""
    return first and replace(first, edits=(*first.edits, *removing(about, path).edits))


def moving_into_hook(document: Document, name: str, written_key: str) -> Fix | None:
    """For a hook's field that was written beside `hook`."""
    source, path = document.source, ("properties", "hook", name)
    if (
        path in document.side_files
        or not source.node(path[:-1])
        or name not in document.hooks[0].fields
    ):
        return None
    inside, beside = source.written_path(path[:-1]), source.written_path(path[:1])
    edits = (
        edit.setting(source, (*inside, name), document.hooks[0].fields[name]),
        edit.removing(source, (*beside, written_key)),
    )
    return Fix("Move it inside `hook`", source, edits)
