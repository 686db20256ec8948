"""The form of the tool access policy."""

import json
from dataclasses import dataclass

from hookwright.builder import documents
from hookwright.builder.draft import Draft
from hookwright.builder.lists import lines_of, set_list
from hookwright.errors import HookwrightError
from hookwright.spec.document import Document
from hookwright.spec.policy import LIST_NAMES, ListName, ToolPattern, ToolPolicy


@dataclass(frozen=True)
class PatternReading:
    pattern: ToolPattern
    tools: list[str]  # the known ones of which some call can match
    is_every_tool: bool


def add(draft: Draft) -> Draft:
    if draft.hook_set.policy:
        return draft.opening_document(draft.hook_set.policy)
    # YAML, unlike the recipes' JSON, has room for a comment on why each pattern is there.
    lists = "".join(f"  {name}: []\n" for name in LIST_NAMES)
    return documents.in_new_file(draft, "tool-permissions.yaml", f"permissions:\n{lists}")


def typed_list(document: Document, name: ListName) -> str:
    listed = document.properties.get(name)
    items = listed if isinstance(listed, list) else []
    return "\n".join(item if isinstance(item, str) else json.dumps(item) for item in items)


def set_patterns(draft: Draft, name: str, typed: str) -> Draft:
    if name not in LIST_NAMES:
        raise HookwrightError(f"A policy has no list {name!r}.")
    source = draft.require_document().source
    written = source.written_path(("properties", name))
    return draft.with_text(set_list(source, written, lines_of(typed)))


def readings(resolved: Document, name: ListName, tools: tuple[str, ...]) -> list[PatternReading]:
    return [
        PatternReading(pattern, pattern.tools(tools), pattern.text.strip() == "*")
        for pattern in ToolPolicy.of(resolved).patterns(name)
    ]
