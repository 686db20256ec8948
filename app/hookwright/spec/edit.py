"""Changes one value in a document's text, and leaves the rest of it and its comments alone.

Each function takes a path through the PUT body and returns the file's new text. `setting`,
`removing` and `renaming` take the path as written and return a `SpanEdit`, to make many at once.
"""

from typing import Any

from hookwright.spec.document import Document, Source
from hookwright.spec.emit import Comments
from hookwright.spec.entries import Entries
from hookwright.spec.splicing import EditError, Parsed, SpanEdit, apply, changed
from hookwright.spec.tree import KeyPath, value_at


def set_value(
    document: Document, path: KeyPath, value: Any, comments: Comments | None = None
) -> str:
    """Also adds what is missing along the path. An index one past a list's end appends.

    `comments` go above parts of the value, each named by its path within it.
    """
    source = document.source
    return new_text(source, setting(source, source.written_path(path), value, comments))


def remove(document: Document, path: KeyPath) -> str:
    source = document.source
    written = source.written_path(path)
    holder = value_at(source.root.value, written[:-1])
    is_there = isinstance(holder, list) or (isinstance(holder, dict) and written[-1] in holder)
    return new_text(source, removing(source, written)) if is_there else source.text


def rename_key(document: Document, path: KeyPath, name: str) -> str:
    source = document.source
    return new_text(source, renaming(source, source.written_path(path), name))


def swap_with_next(document: Document, path: KeyPath) -> str:
    source, at = document.source, int(path[-1])
    swap = SpanEdit(
        source.number,
        source.written_path(path)[:-1],
        lambda items: [*items[:at], items[at + 1], items[at], *items[at + 2 :]],
        lambda holder: holder.swap(at),
    )
    return new_text(source, swap)


def duplicate_item(document: Document, path: KeyPath) -> str:
    source, at = document.source, int(path[-1])
    duplicate = SpanEdit(
        source.number,
        source.written_path(path)[:-1],
        lambda items: [*items[: at + 1], *items[at:]],
        lambda holder: holder.duplicate(at),
    )
    return new_text(source, duplicate)


def new_text(source: Source, *in_turn: SpanEdit) -> str:
    if source.is_excerpt:
        raise EditError("A curl command cannot be edited in place. Convert it to YAML first.")
    parsed = Parsed(source.text, source.roots)
    for edit in in_turn:
        parsed = apply(parsed, [edit])
    return parsed.text


def setting(
    source: Source, written: KeyPath, value: Any, comments: Comments | None = None
) -> SpanEdit:
    depth = min(len(source.root.trail(written)), len(written)) - 1
    step, below = written[depth], written[depth + 1 :]
    placed = {(*below, *place): lines for place, lines in (comments or {}).items()}

    def change(holder: Any) -> Any:
        return changed(holder, (step, *below), lambda _: value)

    def splice(holder: Entries) -> str:
        index, new = holder.node.index_of(step), change(holder.node.value)[step]
        if index is not None:
            return holder.replace(index, new, placed)
        entry = 0 if isinstance(step, int) else step
        above = {(entry, *place): lines for place, lines in placed.items()}
        return holder.extend([new] if isinstance(step, int) else {step: new}, above)

    in_holder = {(step, *place): lines for place, lines in placed.items()}
    return SpanEdit(source.number, written[:depth], change, splice, in_holder)


def removing(source: Source, written: KeyPath) -> SpanEdit:
    step = written[-1]

    def change(holder: Any) -> Any:
        if isinstance(holder, list):
            return [item for index, item in enumerate(holder) if index != step]
        return {key: value for key, value in holder.items() if key != step}

    return SpanEdit(source.number, written[:-1], change, lambda holder: holder.remove(step))


def renaming(source: Source, written: KeyPath, name: str) -> SpanEdit:
    step = written[-1]

    def change(holder: dict[str, Any]) -> Any:
        if name in holder:
            raise EditError(f"`{name}` is already there. Remove one of the two.")
        return {name if key == step else key: value for key, value in holder.items()}

    return SpanEdit(source.number, written[:-1], change, lambda holder: holder.rename(step, name))
