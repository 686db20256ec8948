from dataclasses import dataclass, replace
from functools import cached_property

from hookwright.errors import HookwrightError
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec.document import Document, Hook
from hookwright.spec.hook_set import HookFile, HookSet, read_hook_set


@dataclass(frozen=True)
class Draft:
    """A hook set's files, and which file, document and hook are open."""

    files: dict[str, str]
    file: str = ""
    document: int = 0
    hook: int | None = None
    environment: str = ""

    @cached_property
    def hook_set(self) -> HookSet:
        return read_hook_set(self.files)

    @property
    def open_file(self) -> HookFile | None:
        return next((file for file in self.hook_set.hook_files if file.path == self.file), None)

    @property
    def open_document(self) -> Document | None:
        documents = self.open_file.documents if self.open_file else []
        return documents[min(max(self.document, 0), len(documents) - 1)] if documents else None

    @property
    def open_hook(self) -> Hook | None:
        if not (document := self.open_document):
            return None
        return dict(enumerate(document.hooks)).get(
            0 if document.kind == "GlobalHook" else -1 if self.hook is None else self.hook
        )

    @cached_property
    def agents(self) -> list[str]:
        documents = self.hook_set.documents
        return [*dict.fromkeys(d.name for d in documents if d.kind == "ExtendedAgent" and d.named)]

    @cached_property
    def agent(self) -> str | None:
        """Whom a chat turn or a new case meets by default. None where there are only fragments."""
        if (document := self.open_document) and document.kind == "ExtendedAgent" and document.named:
            return document.name
        has_fragments = any(document.is_fragment for document in self.hook_set.documents)
        return next(iter(self.agents), None if has_fragments else MAIN_AGENT)

    def require_document(self) -> Document:
        if document := self.open_document:
            return document
        raise HookwrightError("No readable document is open. Mend its YAML, or open another.")

    def require_hook(self, index: int | None) -> Hook:
        if hook := dict(enumerate(self.require_document().hooks)).get(index or 0):
            return hook
        raise HookwrightError("That hook is no longer there.")

    def with_text(self, text: str, path: str | None = None) -> "Draft":
        return replace(self, files=self.files | {path or self.file: text})

    def opening(self, file: str, document: int = 0, hook: int | None = None) -> "Draft":
        """Falls back on the first hook file, where this one is not in the set."""
        if file not in self.files:
            file = next(iter([f.path for f in self.hook_set.hook_files] or self.files), "")
        return replace(self, file=file, document=document, hook=hook)
