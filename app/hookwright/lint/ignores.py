"""`# hookwright: ignore[rule, ...] reason`, beside or above a line, or a key that holds it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from hookwright.lint.findings import Directive, Finding
from hookwright.spec.document import Hook, Source
from hookwright.spec.hook_set import HookSet
from hookwright.spec.tree import KeyPath, position

_DIRECTIVE = re.compile(r"#\s*hookwright:\s*ignore\[([\w\s,-]+)\]((?:(?!#\s*hookwright:).)*)")

_ByRule = dict[str, list[Directive]]


class Ignores:
    """The directives of a hook set. A rule's name may be any name, such as a probe's."""

    def __init__(self, hook_set: HookSet) -> None:
        texts = hook_set.files | {file.path: file.text for file in hook_set.hook_files}
        if hook_set.project:
            texts[hook_set.project.path] = hook_set.project.text
        self._by_file = {
            path: _by_line(path, text) for path, text in texts.items() if "hookwright:" in text
        }

    def covering(self, finding: Finding) -> Directive | None:
        """The directive that covers the finding. Of several, one that gives a reason."""
        if not self._by_file:
            return None
        places = [(finding.path, finding.line)]
        if finding.document:
            source = finding.document.source
            places += [(source.path, line) for line in _lines_above(source, finding.field)]
        return _best(
            directive
            for path, line in places
            for directive in self._by_file.get(path, {}).get(line, {}).get(finding.rule, [])
        )

    def within(self, hook: Hook, rule: str) -> Directive | None:
        """A directive anywhere in the hook's own script or prompt. JSON has no other comments."""
        directives = [
            directive
            for by_rule in _by_line("", hook.own_text).values()
            for directive in by_rule.get(rule, [])
        ]
        if (best := _best(directives)) is None:
            return None
        path, place = hook.locate_own_line(best.line)
        return Directive(path, place.line, best.reason)


def _best(directives: Iterable[Directive]) -> Directive | None:
    return max(directives, key=lambda directive: bool(directive.reason), default=None)


def _lines_above(source: Source, field: KeyPath) -> Iterator[int]:
    """The lines on which the field, and each thing that holds it, starts."""
    for length in range(len(field) + 1):
        yield source.locate(field[:length]).line
    # A key and its value can start on different lines, as can a list item and its dash.
    for node in source.root.trail(source.written_path(field)):
        if node is source.root or node.style == "flow":
            yield position(source.text, node.start).line


def _by_line(path: str, text: str) -> dict[int, _ByRule]:
    """A directive on a line of its own belongs to the next line that says something, if any."""
    by_line: dict[int, _ByRule] = {}
    waiting: _ByRule = defaultdict(list)
    for number, line in enumerate(text.split("\n"), 1):
        for names, reason in _DIRECTIVE.findall(line):
            for name in names.replace(",", " ").split():
                waiting[name].append(Directive(path, number, reason.strip(" \t:-")))
        if waiting and line.strip() and not line.lstrip().startswith(("#", "---")):
            by_line[number], waiting = waiting, defaultdict(list)
    by_line[number + 1] = waiting
    return by_line
