"""A key is given twice, and only one of its values counts.

YAML readers keep the last and say nothing, so a second `Stop:` throws away every hook under the
first. Two spellings of one field, such as `failMode` and `fail_mode`, have the same effect. Merge
the two entries.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import documents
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
    # In these mappings, two spellings of a key are the same key.
    case_blind = {
        source.node(path) for path in [("properties",), *(h.path for h in document.hooks)]
    }
    case_blind.add(source.node(("properties", "hooks")))
    while pending:
        node = pending.pop()
        pending += [child for child in node.children if child.children]
        names = [fold(key.value) if node in case_blind else key.value for key in node.keys]
        if len(set(names)) < len(names):
            yield from _repeats(document, node, names)


def _repeats(document: Document, node: Node, names: list[str]) -> Iterator[Hit]:
    text = document.source.text
    first_indexes: dict[str, int] = {}
    for index, name in enumerate(names):
        first = first_indexes.setdefault(name, index)
        if first == index or name == "<<":
            continue
        key = node.keys[index]
        at = position(text, key.start)
        repeated = f"`{key.value}` is also on line {position(text, node.keys[first].start).line}"
        if node.children[first].value == node.children[index].value:
            yield Hit(document, at, f"{repeated}. Remove one.", severity="note")
        else:
            yield Hit(document, at, f"{repeated}, and one of the two values is lost. Merge them.")
