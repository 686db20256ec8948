"""A value in `hookwright.yaml` looks like a secret.

Values are not for secrets. They sit in Git, show in previews and plans, and are written into hooks
that anyone who can read the agent gets back in full. Remove the value, and replace the credential
at its source.
"""

import json
from collections.abc import Iterator
from typing import Any

from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.secret_shapes import kinds_of_secret

_HOOK = """
hooks:
  Stop:
    - prompt: |
        If the answer is about a database, is it about ${{ database }}?
        Reply {"ok": true} or {"ok": false, "reason": "Say which database you looked at."}
"""
_PROJECT = """
environments:
  prod:
    values: {database: "Server=shop;Password=q7Zr2Lw9Xk4V"}
"""
BAD = {"hook.yaml": _HOOK, "hookwright.yaml": _PROJECT}
GOOD = BAD | {"hookwright.yaml": _PROJECT.replace(";Password=q7Zr2Lw9Xk4V", "")}


@rule(everything, "warning", "likely", runs_once=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    if (project := subject.hook_set.project) is None:
        return
    for environment in project.environments:
        for name, value in environment.values.items():
            if kinds := _kinds(name, value):
                yield Hit(
                    project.path,
                    project.locate(("environments", environment.name, "values", name)),
                    f"`{name}` looks like {kinds[0]}. Values are not for secrets: anyone who can "
                    "read this file or the agent would have it.",
                )


def _kinds(name: str, value: Any) -> list[str]:
    """The value's own shape, or else what its name says it is."""
    return kinds_of_secret(json.dumps(value)) or kinds_of_secret(json.dumps({name: value}))
