"""Applies every fix, in rounds: each makes all those that cannot disturb one another."""

from collections.abc import Sequence
from itertools import zip_longest

from hookwright.lint.engine import lint
from hookwright.lint.findings import Fix
from hookwright.spec.hook_set import HookFile, HookSet, read_file
from hookwright.spec.splicing import EditError, Parsed, apply
from hookwright.spec.tree import KeyPath


def fix_all(hook_set: HookSet, *, unsafe: bool = False) -> dict[str, str]:
    """The new text of each file that has something to fix. Nothing is written."""
    texts = {file: _fixed_text(file, hook_set, unsafe) for file in hook_set.hook_files}
    return {file.path: text for file, text in texts.items() if text != file.text}


def _fixed_text(file: HookFile, hook_set: HookSet, unsafe: bool) -> str:
    paths = (path for document in file.documents for path in document.side_files.values())
    side_files = {path: hook_set.files[path] for path in paths}
    seen = {file.text}
    while True:
        findings = lint(HookSet(side_files, [file]), thorough=False)
        offered = [finding.fix for finding in findings if finding.fix]
        waiting = [fix for fix in offered if unsafe or not fix.is_unsafe]
        text = file.text
        # A fix that cannot be made must not hold up its neighbours.
        while waiting and text in seen:
            source = waiting[0].source
            batch, waiting = _independent(waiting)
            text = _applied(Parsed(source.text, source.roots), batch).text
        if text in seen:
            return file.text
        seen.add(text)
        file = read_file(file.path, text, side_files.get)


def _independent(fixes: Sequence[Fix]) -> tuple[list[Fix], list[Fix]]:
    """Those that edit nothing in or around an earlier one's mappings, and the rest."""
    batch: list[Fix] = []
    rest: list[Fix] = []
    taken: set[KeyPath] = set()
    around: set[KeyPath] = set()
    for fix in fixes:
        holders = {(edit.root, *edit.holder) for edit in fix.edits}
        above = {holder[:n] for holder in holders for n in range(1, len(holder) + 1)}
        if above & taken or holders & around:
            rest.append(fix)
        else:
            batch.append(fix)
            taken |= holders
            around |= above
    return batch, rest


def _applied(parsed: Parsed, fixes: Sequence[Fix]) -> Parsed:
    """With every fix that can be made. Halving finds those that cannot."""
    try:
        result = parsed
        for edits in zip_longest(*(fix.edits for fix in fixes)):
            result = apply(result, list(filter(None, edits)))
    except EditError:
        half = len(fixes) // 2
        return _applied(_applied(parsed, fixes[:half]), fixes[half:]) if half else parsed
    return result
