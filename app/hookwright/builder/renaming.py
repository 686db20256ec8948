"""Renaming files, and keeping cases and file names with a document whose name is retyped."""

import posixpath
import re
from collections import Counter
from dataclasses import replace

from hookwright.builder import cases, hook_order, side_files
from hookwright.builder.draft import Draft
from hookwright.errors import HookwrightError
from hookwright.simulation.lineup import MAIN_AGENT
from hookwright.spec.document import Document
from hookwright.spec.kinds import CUSTOM_AGENT, KINDS
from hookwright.spec.layouts import file_stem, free_path
from hookwright.suites.references import follow_files


def follow(draft: Draft) -> Draft:
    """Catches up with the names and the order of hooks in the open file, however they were edited.

    On its way a name may be empty, or be another document's. The cases then wait under the last
    usable one, which `known_as` remembers.
    """
    if draft.open_file is None or draft.open_file.error:
        return draft
    documents = draft.open_file.documents
    known = [(each.kind, each.name) for each in documents]
    earlier = draft.known_as.get(draft.file, known)
    if [kind for kind, _ in earlier] != [kind for kind, _ in known]:
        earlier = known
    names = Counter((each.kind, each.name) for each in draft.hook_set.documents)
    for index, (document, was) in enumerate(zip(documents, earlier, strict=True)):
        if was in names or not KINDS[document.kind].has_envelope:
            continue
        is_usable = document.named and document.name.strip() not in ("", MAIN_AGENT)
        if is_usable and names[known[index]] == 1:
            draft = _after_rename(draft, document, was[1], has_own_file=len(documents) == 1)
        else:
            known[index] = was
    others = {path: each for path, each in draft.known_as.items() if path in draft.files}
    return hook_order.follow(draft.knowing(others | {draft.file: known}))


def rename_file(draft: Draft, typed: str) -> Draft:
    path = typed.strip().replace("\\", "/")
    if draft.file not in draft.files or path == draft.file:
        return draft
    if path.casefold() in {each.casefold() for each in draft.files if each != draft.file}:
        raise HookwrightError(f"Another file is named {path}. Choose another name.")
    renamed = moved(side_files.ready_for_move(draft, path), path)
    if len(renamed.hook_set.documents) < len(draft.hook_set.documents):
        raise HookwrightError(f"{path} would not be read as hooks. End it in .yaml or .json.")
    if _files_in_use(renamed) < _files_in_use(draft):
        raise HookwrightError(
            "A script or a document would no longer find one of its files. "
            "Keep the ending, and keep a module beside its script under the name that is imported."
        )
    return side_files.without_unused(renamed, *draft.hook_set.documents)


def moved(draft: Draft, path: str) -> Draft:
    """With the open file at this path, and the suites that name it put right."""
    old = draft.file
    draft = cases.in_each_suite(draft, lambda suite, text: follow_files(text, suite, {old: path}))
    files = {path if each == old else each: text for each, text in draft.files.items()}
    # The old path keeps its encoding and line endings too, in case of Undo.
    forms = {each: form for each, form in draft.forms.items() if each != path}
    if old in forms:
        forms[path] = forms[old]
    return replace(draft, files=files, forms=forms, file=path)


def _after_rename(draft: Draft, document: Document, old_name: str, *, has_own_file: bool) -> Draft:
    old_hooks = replace(document, name=old_name).hooks
    hooks = {old.id: new.id for old, new in zip(old_hooks, document.hooks, strict=True)}
    agents = {old_name: document.name} if document.kind == CUSTOM_AGENT.name else {}
    draft = cases.following(draft, hooks, agents)

    folder, name = posixpath.split(draft.file)
    stem, suffix = posixpath.splitext(name)
    was_named_after_it = re.fullmatch(rf"{re.escape(file_stem(old_name))}(-\d+)?", stem)
    if not has_own_file or not was_named_after_it:
        return draft
    wanted = posixpath.join(folder, file_stem(document.name) + suffix)
    return moved(draft, free_path(wanted, draft.files.keys() - {draft.file}))


def _files_in_use(draft: Draft) -> int:
    return sum(len(document.other_files) for document in draft.hook_set.documents)
