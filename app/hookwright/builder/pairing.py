"""Tells which of some texts is an edited form of which earlier one."""

import re
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import NamedTuple


class Likeness(NamedTuple):
    shared_words: float  # the share that two texts must have in common
    for_first_line: float  # what an equal first line adds to that share


# A hook's first line is its title, and a case's is its name.
ENTRIES = Likeness(shared_words=0.75, for_first_line=0.5)
# Unrelated hook files begin alike, and have many keys in common.
FILES = Likeness(shared_words=0.8, for_first_line=0)
# Comparing every pair takes quadratic time, so past this only equal first lines are looked for.
_MOST_PAIRS = 40_000


def pair_up(old: Sequence[str], new: Sequence[str], needed: Likeness = ENTRIES) -> dict[int, int]:
    """For each new text that has one, the index of the old text that it came from."""
    pairs = _pair_equal(dict(enumerate(old)), dict(enumerate(new)))
    taken = set(pairs.values())
    old_left = {index: text for index, text in enumerate(old) if index not in taken}
    new_left = {index: text for index, text in enumerate(new) if index not in pairs}
    if len(old_left) * len(new_left) > _MOST_PAIRS:
        return pairs | _pair_equal(_first_lines(old_left), _first_lines(new_left))
    return pairs | _pair_alike(old_left, new_left, needed)


def _pair_equal(old: dict[int, str], new: dict[int, str]) -> dict[int, int]:
    waiting: dict[str, deque[int]] = defaultdict(deque)
    for index, text in old.items():
        waiting[text].append(index)
    return {index: waiting[text].popleft() for index, text in new.items() if waiting[text]}


def _pair_alike(old: dict[int, str], new: dict[int, str], needed: Likeness) -> dict[int, int]:
    old_words, new_words = _words(old), _words(new)
    old_firsts, new_firsts = _first_lines(old), _first_lines(new)
    candidates = []
    for new_index, words in new_words.items():
        for old_index, earlier_words in old_words.items():
            likeness = 2 * len(words & earlier_words) / (len(words) + len(earlier_words) or 1)
            if new_firsts[new_index] == old_firsts[old_index]:
                likeness += needed.for_first_line
            if likeness >= needed.shared_words:
                candidates.append((-likeness, new_index, old_index))
    pairs: dict[int, int] = {}
    taken = set()
    for _, new_index, old_index in sorted(candidates):
        if new_index not in pairs and old_index not in taken:
            pairs[new_index] = old_index
            taken.add(old_index)
    return pairs


def _words(texts: dict[int, str]) -> dict[int, set[str]]:
    return {index: set(re.findall(r"\w+", text)) for index, text in texts.items()}


def _first_lines(texts: dict[int, str]) -> dict[int, str]:
    return {index: text.partition("\n")[0] for index, text in texts.items()}
