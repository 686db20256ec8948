"""A `${{ name }}` has no value in some environment, or stands where a value cannot be put.

Nothing with a placeholder left in it is run or sent. Give the value in every environment of
`hookwright.yaml`. In a script, the placeholder must be a whole quoted string, so that the value
stays data. For the characters themselves, write `$${{`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.document import Document
from hookwright.spec.tree import Position
from hookwright.spec.values import ValueUse

_HOOK = """
hooks:
  Stop:
    - prompt: |
        Does the answer name the ${{ team }} team?
        Reply {"ok": true} or {"ok": false, "reason": "Name the team that owns this."}
"""
_PROJECT = """
environments:
  dev:
    values: {team: web}
  prod:
    values: {}
"""
BAD = {"hook.yaml": _HOOK, "hookwright.yaml": _PROJECT}
GOOD = BAD | {"hookwright.yaml": _PROJECT.replace("{}", "{team: payments}")}


@rule(everything, "error", "certain", can_be_ignored=False, runs_once=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    if subject.hook_set.project_error:  # Every value would be missing.
        return
    for hook_set in subject.all_environments:
        for document in hook_set.documents:
            yield from (_hit(document, use) for use in document.value_uses if use.problem)


def _hit(document: Document, use: ValueUse) -> Hit:
    at = Position(use.line, use.column)
    for hook in document.hooks:
        if hook.text_path == use.path:
            return Hit(hook, at, use.problem, module=use.module)
    if side_file := document.side_files.get(use.path):
        return Hit(side_file, at, use.problem)
    return Hit(document, document.source.locate_within(use.path, *at), use.problem)
