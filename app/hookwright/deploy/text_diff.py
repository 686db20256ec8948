"""A unified diff that stays quick on long texts, and shows invisible characters."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import takewhile

_CONTEXT = 3
# Matching takes quadratic time, so past this many pairs of lines the whole stretch is replaced.
_MAX_PAIRS = 4_000_000
# With these, a reviewer would read something other than what runs.
_UNSEEN = re.compile(r"[\u200b\u202a-\u202e\u2060\u2066-\u2069]")


def text_diff(old: str, new: str) -> list[str]:
    """The lines of a unified diff with their endings, each hunk headed `@@ line N`."""
    lines = _hunks(old.splitlines(keepends=True), new.splitlines(keepends=True))
    return [_UNSEEN.sub(lambda found: f"<U+{ord(found[0]):04X}>", line) for line in lines]


def _skippable(old: list[str], new: list[str]) -> int:
    """How many opening lines are the same on both sides and too far off to be context."""
    same = takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))
    return max(len(list(same)) - _CONTEXT, 0)


def _hunks(old: list[str], new: list[str]) -> Iterator[str]:
    start = _skippable(old, new)
    old, new = old[start:], new[start:]
    end = _skippable(old[::-1], new[::-1])
    old, new = old[: len(old) - end], new[: len(new) - end]
    groups = (
        SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT)
        if len(old) * len(new) <= _MAX_PAIRS
        else [[("replace", 0, len(old), 0, len(new))]]
    )
    for group in groups:
        yield f"@@ line {start + group[0][3] + 1}"
        for operation, old_start, old_end, new_start, new_end in group:
            sign = " " if operation == "equal" else "-"
            yield from (sign + line for line in old[old_start:old_end])
            if operation != "equal":
                yield from ("+" + line for line in new[new_start:new_end])
