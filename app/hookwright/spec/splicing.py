"""Makes edits to a text, and reads it back to check that it holds those changes and no other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, get_args

from hookwright.errors import HookwrightError
from hookwright.spec.emit import Comments
from hookwright.spec.entries import Entries, TextStyle
from hookwright.spec.tree import KeyPath, Node, ReadError, parse, value_at

Change = Callable[[Any], Any]
Splice = Callable[[Entries], str]


class EditError(HookwrightError):
    pass


class Parsed(NamedTuple):
    text: str
    roots: list[Node]


@dataclass(frozen=True)
class SpanEdit:
    """One change to a mapping or list, said twice: as data and as text."""

    root: int
    holder: KeyPath
    change: Change
    splice: Splice
    comments: Comments = field(default_factory=dict)  # for new parts, by their path in the holder


def apply(parsed: Parsed, edits: Sequence[SpanEdit]) -> Parsed:
    """No edit's holder may contain another's."""
    expected, splices = [root.value for root in parsed.roots], []
    for edit in edits:
        expected[edit.root] = changed(expected[edit.root], edit.holder, edit.change)
        splices.append(_placed(edit, parsed.roots[edit.root], expected[edit.root]))
    # From the end backwards, so that the spans still to be used stay true.
    splices.sort(key=lambda placed: -placed[0].start)
    # What follows a literal block can become part of it; a quoted string is always safe.
    reason = "An anchor or a duplicate key shares this value."
    for style in get_args(TextStyle):
        text = parsed.text
        for node, splice in splices:
            text = splice(Entries(text, node, style))
        try:
            roots = parse(text)
        except ReadError as error:
            reason = f"The file would not be readable after this change. {error.reason}"
            continue
        if [root.value for root in roots] == expected:
            return Parsed(text, roots)
    raise EditError(f"{reason} Change it in the YAML.")


def changed(value: Any, path: KeyPath, change: Change) -> Any:
    """A copy of the value, changed at the path."""
    if not path:
        return change(value)
    step, new = path[0], changed(value_at(value, path[:1]), path[1:], change)
    if not isinstance(value, list | None if isinstance(step, int) else dict | None):
        raise EditError("This part of the document has the wrong shape. Mend it in the YAML.")
    if isinstance(step, int):
        return [*(value or [])[:step], new, *(value or [])[step + 1 :]]
    return dict(value or {}) | {step: new}


def _placed(edit: SpanEdit, root: Node, expected: Any) -> tuple[Node, Splice]:
    trail = root.trail(edit.holder)
    has_entries = len(trail) > len(edit.holder) and trail[-1].children
    if len(trail) == 1 or (has_entries and value_at(expected, edit.holder)):
        return trail[-1], edit.splice
    # An alias, a null or an empty collection has no entries to work between.
    *_, parent, node = trail
    value = value_at(expected, edit.holder[: len(trail) - 1])
    below = edit.holder[len(trail) - 1 :]
    comments = {(*below, *place): lines for place, lines in edit.comments.items()}
    return parent, lambda holder: holder.replace(parent.children.index(node), value, comments)
