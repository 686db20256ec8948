"""A key is given twice, and only one of its values counts.

YAML readers keep the last and say nothing, so a second `Stop:` throws away every hook under the
first. Two spellings of one field, such as `failMode` and `fail_mode`, have the same effect. Merge
the two entries.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, documents, rule
from hookwright.spec.document import Document
from hookwright.spec.spelling import fold
from hookwright.spec.tree import Node, position

BAD = """
hooks:
  Stop:
    - {type: command, command: exit 0}
  Stop:
    - {type: command, command: exit 0, timeout: 5}
"""
GOOD = """
hooks:
  Stop:
    - {type: command, command: exit 0}
    - {type: command, command: exit 0, timeout: 5}
"""


@rule(documents, "error", "certain")
def check(document: Document) -> Iterator[Hit]:
    source = document.source
    pending = [source.node(()) or source.root]
    ours = {source.node(path) for path in [("properties",), *(h.path for h in document.hooks)]}
    ours.add(source.node(("properties", "hooks")))
    while pending:
        node = pending.pop()
        pending += [child for child in node.children if child.children]
        names = [fold(key.value) if node in ours else key.value for key in node.keys]
        if len(set(names)) < len(names):
            yield from _repeats(document, node, names)


def _repeats(document: Document, node: Node, names: list[str]) -> Iterator[Hit]:
    text, seen = document.source.text, dict[str, int]()
    for index, name in enumerate(names):
        if name != "<<" and (first := seen.setdefault(name, index)) != index:
            key, is_lost = (
                node.keys[index],
                node.children[first].value != node.children[index].value,
            )
            yield Hit(
                document,
                position(text, key.start),
                f"`{key.value}` is also on line {position(text, node.keys[first].start).line}"
                + (
                    ", and one of the two values is lost. Merge them."
                    if is_lost
                    else ". Remove one."
                ),
                severity=None if is_lost else "note",
            )
