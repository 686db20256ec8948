"""A value in `hookwright.yaml` is used by no document and no suite.

Its name may be misspelt, or a hook may still hold the text that the value was meant to replace.
Changing the value would then change nothing on any agent.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.values import PLACEHOLDER, name_in

_HOOK = """
hooks:
  Stop:
    - prompt: |
        Does the answer name the web team?
        Reply {"ok": true} or {"ok": false, "reason": "Name the team that owns this."}
"""
_PROJECT = """
environments:
  prod:
    values: {team: payments}
"""
BAD = {"hook.yaml": _HOOK, "hookwright.yaml": _PROJECT}
GOOD = BAD | {"hook.yaml": _HOOK.replace("web", "${{ team }}")}


@rule(everything, "warning", "certain", runs_once=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    hook_set = subject.hook_set
    # A file that was not read may use any value.
    if not hook_set.project or not hook_set.is_complete:
        return
    used = {use.name for document in hook_set.documents for use in document.value_uses}
    for suite in hook_set.suites:
        used.update(map(name_in, PLACEHOLDER.finditer(hook_set.files[suite])))
    for environment in filter(None, (each.environment for each in subject.all_environments)):
        for name in environment.values.keys() - used:
            at = hook_set.project.locate(("environments", environment.name, "values", name))
            message = f"Nothing uses `{name}`. Write `${{{{ {name} }}}}` in a hook, or remove it."
            yield Hit(hook_set.project.path, at, message)
