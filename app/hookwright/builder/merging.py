"""Merges two edits of one hook set. Saving beside a colleague and Undo both come down to this."""

from collections.abc import Mapping
from dataclasses import dataclass

from hookwright.builder import cases
from hookwright.builder.content import Content
from hookwright.builder.pairing import FILES, pair_up
from hookwright.builder.text_merge import Side, TextMerge
from hookwright.spec.file_text import PLAIN
from hookwright.spec.hook_set import is_suite, read_hook_set
from hookwright.spec.recognising import role_by_name


@dataclass(frozen=True)
class Merged:
    content: Content
    clashes: list[str]  # the files in which both sides changed one thing differently
    moved: dict[str, str]  # my files that the other side renamed


def merge(base: Content, mine: Content, theirs: Content, prefer: Side = "mine") -> Merged:
    if theirs in (base, mine):
        return Merged(mine, [], {})
    my_moves, their_moves = _moves(base.files, mine.files), _moves(base.files, theirs.files)
    moves = their_moves | my_moves if prefer == "mine" else my_moves | their_moves
    clashes = [path for path, new in my_moves.items() if their_moves.get(path, new) != new]
    # From here on, each file goes by its final path on every side.
    moved = {my_moves.get(path, path): new for path, new in moves.items()}
    base, mine = _with_paths(base, moves), _with_paths(mine, moved)
    theirs = _with_paths(theirs, {their_moves.get(path, path): new for path, new in moves.items()})

    sides = [base.files, mine.files, theirs.files]
    paths = list(mine.files | theirs.files)
    files = _merge_files([path for path in paths if not is_suite(path)], sides, prefer, clashes)
    files |= _removed_but_in_use(files, base.files)
    if suites := [path for path in paths if is_suite(path)]:
        # Cases name hooks by position, and each side counted without the other's hooks.
        merged_hooks = read_hook_set(files)
        sides = [cases.suites_for(read_hook_set(side), merged_hooks) for side in sides]
        files |= _merge_files(suites, sides, prefer, clashes)

    files = {path: files[path] for path in paths if path in files}
    forms = {
        path: theirs.form(path) if mine.form(path) == base.form(path) else mine.form(path)
        for path in files
    }
    unusual_forms = {path: form for path, form in forms.items() if form != PLAIN}
    return Merged(Content(files, unusual_forms), sorted(set(clashes)), moved)


def _merge_files(
    paths: list[str], sides: list[dict[str, str]], prefer: Side, clashes: list[str]
) -> dict[str, str]:
    files = {}
    for path in paths:
        merging = TextMerge(prefer)
        text = _merge_file(merging, path, *(side.get(path) for side in sides))
        if text is not None:
            files[path] = text
        if merging.has_clash:
            clashes.append(path)
    return files


def _merge_file(
    merging: TextMerge, path: str, base: str | None, mine: str | None, theirs: str | None
) -> str | None:
    if mine == base:
        return theirs
    if theirs in (base, mine):
        return mine
    if mine is None or theirs is None:
        return merging.clash(mine, theirs)
    is_yaml = role_by_name(path) is not None
    return (merging.yaml if is_yaml else merging.lines)(base or "", mine, theirs)


def _removed_but_in_use(files: dict[str, str], base: dict[str, str]) -> dict[str, str]:
    """One side may have removed a module with its last user, while the other added a new one."""
    removed = {path: base[path] for path in base if path not in files and not role_by_name(path)}
    if not removed:
        return {}
    documents = read_hook_set(files | removed).documents
    return {
        path: removed[path] for each in documents for path in each.other_files if path in removed
    }


def _moves(before: Mapping[str, str], after: Mapping[str, str]) -> dict[str, str]:
    gone = [path for path in before if path not in after]
    new = [path for path in after if path not in before]
    pairs = pair_up([before[path] for path in gone], [after[path] for path in new], FILES)
    return {gone[old_index]: new[new_index] for new_index, old_index in pairs.items()}


def _with_paths(content: Content, moves: Mapping[str, str]) -> Content:
    """A move onto a path that this side uses for another file is not made."""
    paths = {old: new for old, new in moves.items() if new not in content.files}
    return Content(
        {paths.get(path, path): text for path, text in content.files.items()},
        {paths.get(path, path): form for path, form in content.forms.items()},
    )
