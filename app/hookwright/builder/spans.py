"""The stretches in which two texts differ."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple, TypedDict

# Matching takes quadratic time, so past this many pairs the whole stretch counts as replaced.
_MOST_PAIRS = 4_000_000
_MOST_CHARACTER_PAIRS = 40_000


class Replacement(NamedTuple):
    start: int
    end: int
    new: Sequence[str]


# As CodeMirror takes it: offsets count UTF-16 units.
EditorSpan = TypedDict("EditorSpan", {"from": int, "to": int, "insert": str})


def replacements(
    old: Sequence[str], new: Sequence[str], most_pairs: int = _MOST_PAIRS
) -> Iterator[Replacement]:
    """For two lists of lines, or for the characters of two texts."""
    same_start = _shared_start(old, new)
    old, new = old[same_start:], new[same_start:]
    same_end = _shared_start(old[::-1], new[::-1])
    old, new = old[: len(old) - same_end], new[: len(new) - same_end]
    if len(old) * len(new) > most_pairs:
        yield Replacement(same_start, same_start + len(old), new)
        return
    for operation, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if operation != "equal":
            yield Replacement(same_start + start, same_start + end, new[new_start:new_end])


def editor_spans(old: str, new: str) -> list[EditorSpan]:
    """As small as they can be, so that they disturb the least of what is typed meanwhile."""
    lines = old.splitlines(keepends=True)
    spans: list[EditorSpan] = []
    offset = 0
    lines_passed = 0
    for start, end, new_lines in replacements(lines, new.splitlines(keepends=True)):
        offset += _units("".join(lines[lines_passed:start]))
        lines_passed = start
        stretch = "".join(lines[start:end])
        for each in replacements(stretch, "".join(new_lines), _MOST_CHARACTER_PAIRS):
            first = offset + _units(stretch[: each.start])
            last = offset + _units(stretch[: each.end])
            spans.append({"from": first, "to": last, "insert": "".join(each.new)})
    return spans


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    shorter = min(len(one), len(other))
    return next((index for index in range(shorter) if one[index] != other[index]), shorter)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
