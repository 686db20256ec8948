"""Finds a document or a hook again in another version of its hook set."""

import json
from collections.abc import Iterator

from hookwright.builder.pairing import pair_up
from hookwright.builder.titles import title
from hookwright.spec.document import Document, Hook
from hookwright.spec.hook_set import HookSet
from hookwright.spec.tree import value_at


def of_documents(hook_set: HookSet, other: HookSet) -> Iterator[tuple[Document, Document]]:
    """A document keeps its name, or else its place in its file."""
    names = {(each.kind, each.name) for each in hook_set.documents}
    by_name = {(each.kind, each.name): each for each in other.documents}
    renamed = {_place(each): each for key, each in by_name.items() if key not in names}
    for document in hook_set.documents:
        counterpart = by_name.get((document.kind, document.name)) or renamed.get(_place(document))
        if counterpart:
            yield document, counterpart


def of_hooks(document: Document, counterpart: Document) -> dict[int, int]:
    """For each hook that is still there, its index among the counterpart's."""
    if len(document.hooks) == len(counterpart.hooks) == 1:
        return {0: 0}
    return pair_up([*map(description, counterpart.hooks)], [*map(description, document.hooks)])


def _place(document: Document) -> tuple[str, str, int]:
    return document.kind, document.source.path, document.source.number


def description(hook: Hook) -> str:
    """The text by which a hook is recognised after an edit."""
    fields = value_at(hook.document.authored_properties, hook.path[1:])
    lines = json.dumps(fields, ensure_ascii=False).replace("\\n", " ")
    return f"{hook.event} {title(hook)}\n{lines}"
