"""Finds the suites of a hook set, in memory or on disk, and the hooks that each one names."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from hookwright.errors import HookwrightError
from hookwright.spec import disk
from hookwright.spec.document import Document
from hookwright.spec.hook_set import HookSet, is_suite, read_hook_set
from hookwright.suites.cases import SuitePlan
from hookwright.suites.reading import FindHooks, read_suite


def plan_from_files(files: Mapping[str, str]) -> SuitePlan:
    """Never touches the disk, whatever a suite names."""
    hook_set = read_hook_set(files).require_readable()
    under: dict[str, list[Document]] = defaultdict(list)
    for document in hook_set.documents:
        file = PurePosixPath(document.source.path)
        for place in (file, *file.parents):
            under[str(place)].append(document)

    def find(path: str | None) -> list[Document]:
        return under[path or "."]

    return _plan({path: (files[path], find) for path in hook_set.suites}, hook_set.documents)


def plan_from_disk(paths: Sequence[Path]) -> SuitePlan:
    """Each folder is a hook set of its own, and the files that are named make one more.

    A broken hook file stops the plan only if it was named, or if a suite needs it.
    """
    known: dict[Path, list[Document]] = {}

    def documents_of(hook_set: HookSet) -> list[Document]:
        # A file that several suites name holds the same hooks for all of them.
        files = (file for file in hook_set.hook_files if not file.error)
        return [d for f in files for d in known.setdefault(Path(f.path).resolve(), f.documents)]

    def find(own: HookSet, suite: str, path: str | None) -> list[Document]:
        if path is None and own.hook_files:
            return documents_of(own.require_readable())
        place = Path(path) if path else Path(suite).parent
        if place.resolve() in known:
            return known[place.resolve()]
        return documents_of(disk.load([place]).require_readable()) if place.exists() else []

    hook_sets = [disk.load([path]) for path in paths if path.is_dir()]
    hook_sets.append(disk.load(path for path in paths if not path.is_dir()).require_readable())
    suites: dict[str, tuple[str, FindHooks]] = {}
    for own in hook_sets:
        for suite in own.suites:
            suites.setdefault(suite, (own.files[suite], partial(find, own, suite)))
    unread = [file.error for own in hook_sets for file in own.hook_files if file.error]
    for error in unread:
        if is_suite(error.path):
            raise error
    documents = [document for own in hook_sets for document in documents_of(own)]
    return replace(_plan(suites, documents), unread=unread)


def require_cases(plan: SuitePlan) -> SuitePlan:
    if not plan.cases:
        raise HookwrightError("No test case was found. Cases live in `*.test.yaml` files.")
    return plan


def _plan(suites: Mapping[str, tuple[str, FindHooks]], documents: list[Document]) -> SuitePlan:
    read = {path: read_suite(path, text, find) for path, (text, find) in suites.items()}
    by_suite = {path: named for path, (named, _) in read.items()}
    everything = dict.fromkeys([*documents, *(d for named in by_suite.values() for d in named)])
    return SuitePlan(
        [case for _, cases in read.values() for case in cases],
        by_suite,
        [hook for document in everything for hook in document.hooks],
    )
