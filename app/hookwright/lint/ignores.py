"""`# hookwright: ignore[rule, ...]`, beside or above a line, or a key that holds the line."""

import re
from collections import defaultdict

from hookwright.lint.findings import Finding
from hookwright.spec.hook_set import HookSet, clean
from hookwright.spec.tree import position

_DIRECTIVE = re.compile(r"#\s*hookwright:\s*ignore\[([\w\s,-]+)\]")


class Ignores:
    def __init__(self, hook_set: HookSet) -> None:
        texts = hook_set.files | {file.path: file.text for file in hook_set.hook_files}
        self.by_file = {path: _by_line(t) for path, t in texts.items() if "hookwright:" in t}

    def cover(self, finding: Finding) -> bool:
        if not self.by_file or finding.document is None:
            return False
        source, field = finding.document.source, finding.field
        places = [(finding.path, finding.line)]
        places += [(source.path, source.locate(field[:n]).line) for n in range(len(field) + 1)]
        # A key and its value can start on different lines, as can a list item and its dash.
        trail = source.root.trail(source.written_path(field))
        places += [
            (source.path, position(source.text, node.start).line)
            for node in trail
            if node is source.root or node.style == "flow"
        ]
        return any(finding.rule in self.by_file.get(p, {}).get(line, ()) for p, line in places)


def _by_line(text: str) -> dict[int, set[str]]:
    """A directive on a line of its own belongs to the next line that says something."""
    rules: dict[int, set[str]] = defaultdict(set)
    waiting: set[str] = set()
    for number, line in enumerate(clean(text).split("\n"), 1):
        for names in _DIRECTIVE.findall(line):
            waiting.update(names.replace(",", " ").split())
        if waiting and line.strip() and not line.lstrip().startswith(("#", "---")):
            rules[number], waiting = waiting, set()
    return rules
