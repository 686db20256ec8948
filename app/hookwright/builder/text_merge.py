"""Merges two edits of one file's text.

YAML and JSON are merged entry by entry, so that an edit stays with its hook when the other side
has moved that hook, and two additions to one list are both kept. Any other text, and the inside of
a script or prompt, is merged line by line.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Literal, TypeVar

from hookwright.builder.pairing import pair_up
from hookwright.builder.passages import (
    NOTHING,
    Collection,
    Entry,
    Passage,
    collection_in,
    whole_file,
)
from hookwright.builder.spans import Replacement, replacements

Side = Literal["mine", "theirs"]
T = TypeVar("T")


class TextMerge:
    """Where both sides changed one thing differently, `prefer` wins and `has_clash` is set."""

    def __init__(self, prefer: Side) -> None:
        self.prefer = prefer
        self.has_clash = False

    def clash(self, mine: T, theirs: T) -> T:
        self.has_clash = True
        return mine if self.prefer == "mine" else theirs

    def yaml(self, base: str, mine: str, theirs: str) -> str:
        files = whole_file(base), whole_file(mine), whole_file(theirs)
        merged = self._passages(*files)
        were_readable = collection_in(files[1]) and collection_in(files[2])
        if were_readable and not collection_in(whole_file(merged)):
            return self.clash(mine, theirs)
        return merged

    def lines(self, base: str, mine: str, theirs: str, *, is_gap: bool = False) -> str:
        """A gap holds only comments, so there two additions at one place are both kept."""
        if mine == base:
            return theirs
        if theirs in (base, mine):
            return mine
        lines = base.split("\n")
        my_changes = list(replacements(lines, mine.split("\n")))
        their_changes = list(replacements(lines, theirs.split("\n")))
        merged: list[str] = []
        copied = 0
        for start, end in _stretches([*my_changes, *their_changes]):
            original = lines[start:end]
            my_lines = _changed(lines, start, end, my_changes)
            their_lines = _changed(lines, start, end, their_changes)
            merged += lines[copied:start]
            copied = end
            if my_lines == original:
                merged += their_lines
            elif their_lines in (original, my_lines):
                merged += my_lines
            elif is_gap and not original:
                merged += their_lines + my_lines
            else:
                merged += self.clash(my_lines, their_lines)
        return "\n".join(merged + lines[copied:])

    def _passages(self, base: Passage, mine: Passage, theirs: Passage) -> str:
        if len({base.text, mine.text, theirs.text}) == 3:
            old, my, their = collection_in(base), collection_in(mine), collection_in(theirs)
            if my and their and my.shape == their.shape:
                if old and old.shape == my.shape:
                    return self._collections(old, my, their)
                if _is_empty(base):
                    return self._collections(Collection(my.shape, "", [], "", ""), my, their)
        return self.lines(base.text, mine.text, theirs.text)

    def _collections(self, base: Collection, mine: Collection, theirs: Collection) -> str:
        old, my, their = (_by_identity(each, base) for each in (base, mine, theirs))
        text = self.lines(base.head, mine.head, theirs.head, is_gap=True)
        is_first = True
        for identity in self._order([*old], [*my], [*their]):
            entry = self._entry(old.get(identity), my.get(identity), their.get(identity))
            if entry is None:
                continue
            gap, written = entry
            text += (_comments_of(gap) if is_first else gap) + written
            is_first = False
        return text + self.lines(base.tail, mine.tail, theirs.tail, is_gap=True)

    def _entry(
        self, base: Entry | None, mine: Entry | None, theirs: Entry | None
    ) -> tuple[str, str] | None:
        """Its gap and its text, or None where it is removed."""
        if mine and theirs:
            base = base or Entry(mine.key, mine.gap, NOTHING)
            gap = self.lines(base.gap, mine.gap, theirs.gap, is_gap=True)
            return gap, self._passages(base.passage, mine.passage, theirs.passage)
        kept = mine or theirs
        if base and kept:
            is_edited = _said_in(kept) != _said_in(base)
            kept = self.clash(mine, theirs) if is_edited else None
        return (kept.gap, kept.passage.text) if kept else None

    def _order(
        self, base: list[Hashable], mine: list[Hashable], theirs: list[Hashable]
    ) -> list[Hashable]:
        """One side's order, with each of the other's additions after the entry that it followed."""
        shared = set(base) & set(mine) & set(theirs)
        old, my, their = (
            [each for each in side if each in shared] for side in (base, mine, theirs)
        )
        if my in (old, their):
            leading, other = theirs, mine
        elif their == old:
            leading, other = mine, theirs
        else:
            leading, other = self.clash((mine, theirs), (theirs, mine))
        in_both = set(leading) & set(other)
        additions: dict[Hashable, list[Hashable]] = {}
        previous: Hashable = None
        for identity in other:
            if identity in in_both:
                previous = identity
            else:
                additions.setdefault(previous, []).append(identity)
        order: list[Hashable] = []
        waiting = additions.get(None, [])
        for identity in leading:
            if identity in in_both:
                order += waiting
                waiting = additions.get(identity, [])
            order.append(identity)
        return order + waiting


def _by_identity(collection: Collection, base: Collection) -> dict[Hashable, Entry]:
    """A mapping's entry is known by its key, and a list's by the item of `base` that it was."""
    if collection.is_one_document and len(base.entries) <= 1:
        return {0: collection.entries[0]}
    origins = {} if collection.is_mapping else pair_up(_texts(base), _texts(collection))
    seen: Counter[str] = Counter()
    entries: dict[Hashable, Entry] = {}
    for index, entry in enumerate(collection.entries):
        if index in origins:
            entries[origins[index]] = entry
        else:
            name = entry.passage.text if entry.key is None else entry.key
            seen[name] += 1
            entries[name, seen[name]] = entry
    return entries


def _texts(collection: Collection) -> list[str]:
    return [entry.passage.text for entry in collection.entries]


def _is_empty(passage: Passage) -> bool:
    return not passage.text or (passage.node is not None and passage.node.value in ({}, []))


def _comments_of(gap: str) -> str:
    return gap[gap.index("#") :] if "#" in gap else ""


def _said_in(entry: Entry) -> str:
    return _comments_of(entry.gap) + entry.passage.text


def _stretches(changes: list[Replacement]) -> list[tuple[int, int]]:
    """The runs of lines in which changes overlap. Changes to neighbouring lines do not."""
    stretches: list[tuple[int, int]] = []
    for start, end in sorted({(change.start, change.end) for change in changes}):
        if stretches and start < stretches[-1][1]:
            first, last = stretches.pop()
            stretches.append((first, max(last, end)))
        else:
            stretches.append((start, end))
    return stretches


def _changed(lines: Sequence[str], start: int, end: int, changes: list[Replacement]) -> list[str]:
    """These lines with one side's changes to them."""
    result: list[str] = []
    copied = start
    for change in changes:
        is_whole = (change.start, change.end) == (start, end)
        if is_whole or (change.start < end and change.end > start):
            result += [*lines[copied : change.start], *change.new]
            copied = change.end
    return [*result, *lines[copied:end]]
