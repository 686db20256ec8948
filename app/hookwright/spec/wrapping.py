"""Changes a scalar that is wrapped over several lines, and keeps the line breaks around the change.

The result is only a proposal: `splicing` reads it back, and writes the value anew if it differs.
"""

import re
from difflib import SequenceMatcher

from hookwright.spec.emit import chomping
from hookwright.spec.tree import Node

_WORD_OR_GAP = re.compile(r"[^ \t\n]+|[ \t\n]+")


def rewrapped(text: str, node: Node, new: str) -> str | None:
    """What to write in place of the node's span, or None where it is not a wrapped scalar."""
    written = text[node.start : node.end]
    if not isinstance(node.value, str) or node.style == "|" or "\n" not in written:
        return None
    if not new.strip() or new[0].isspace():
        return None
    if node.style == ">":
        return _folded_block(written, node.value, new)
    quote = node.style
    inside = written[len(quote) : len(written) - len(quote)]
    body = _with_changes(inside, node.value, new, _margin(inside), is_block=False)
    return None if body is None else quote + body + quote


def _folded_block(written: str, old: str, new: str) -> str | None:
    header, _, lines = written.partition("\n")
    margin = _margin(f"\n{lines}")
    inside = lines.removeprefix(margin).rstrip("\n")
    content = new.rstrip("\n")
    body = _with_changes(inside, old.rstrip("\n"), content, margin, is_block=True)
    if body is None:
        return None
    final_newlines = len(new) - len(content)
    if final_newlines != len(old) - len(old.rstrip("\n")):
        header = re.sub(r">[-+]?([1-9]?)[-+]?", rf">\g<1>{chomping(new)}", header, count=1)
    blank_lines = "\n" * max(final_newlines - 1, 0)
    return f"{header}\n{margin}{body}{blank_lines}"


def _margin(lines: str) -> str:
    indented = re.search(r"\n( *)[^ \n]", lines)
    return indented[1] if indented else ""


def _with_changes(written: str, old: str, new: str, margin: str, *, is_block: bool) -> str | None:
    """Folding changes only the gaps, so the text and its value have the same words in turn."""
    written_parts, old_parts, new_parts = map(_WORD_OR_GAP.findall, (written, old, new))
    if len(written_parts) != len(old_parts):
        return None
    parts = [_gap_or_word(new_parts, index, margin, is_block) for index in range(len(new_parts))]
    for old_index, new_index in _unchanged(old_parts, new_parts):
        parts[new_index] = written_parts[old_index]
    return "".join(parts)


def _unchanged(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The index in each list of every part that they share."""
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    tail = next((n for n in range(shortest - head) if old[-1 - n] != new[-1 - n]), shortest - head)
    middle = SequenceMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    runs = [(head + a, head + b, size) for a, b, size in middle.get_matching_blocks()]
    runs += [(0, 0, head), (len(old) - tail, len(new) - tail, tail)]
    return [(a + n, b + n) for a, b, size in runs for n in range(size)]


def _gap_or_word(parts: list[str], index: int, margin: str, is_block: bool) -> str:
    """One line break would read as a space, so each gap gets one more than its value has."""
    part = parts[index]
    if "\n" not in part:
        return part
    before, _, indent = part.rpartition("\n")
    # In a block, the breaks around an indented line are kept as they are.
    is_kept = is_block and (bool(indent) or _follows_indented_line(parts, index))
    breaks = "\n" if is_kept else "\n\n"
    return f"{before}{breaks}{margin}{indent}"


def _follows_indented_line(parts: list[str], index: int) -> bool:
    earlier_breaks = (parts[n] for n in range(index - 1, -1, -1) if "\n" in parts[n])
    return not next(earlier_breaks, "\n").endswith("\n")
