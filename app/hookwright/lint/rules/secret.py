"""A hook holds what looks like a credential.

Hooks are stored as plain text, come back in full to anyone who can read the agent, and usually sit
in Git. Remove the credential and replace it at its source. Patterns that search for secrets are not
reported.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hookwright.lint.code import authored_files
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.secret_shapes import find_secrets
from hookwright.spec.tree import Position, position

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        export API_KEY="q7Zr2Lw9Xk4Vb8Nc1Tf6"
"""
GOOD = BAD.replace('export API_KEY="q7Zr2Lw9Xk4Vb8Nc1Tf6"', "exit 0")

# Every secret worth reporting has a long run with a digit in it, which is cheap to look for.
_RANDOM_RUN = re.compile(r"\d(?:[^\s\\]{6}|(?<=[^\s\\]{7}))")
_NOT_CODE = re.compile(r"[\w\s+/=~.!@#%-]+")
_MADE_UP = re.compile(r"example|your|xxxx|0000|placeholder|changeme|dummy|redacted", re.IGNORECASE)


@rule(everything, "warning", "likely", runs_once=True)
def check(subject: LintSubject) -> Iterator[Hit]:
    for hook in subject.authored.hooks:
        for file in authored_files(hook):
            for at, kind in _secrets(file.text):
                message = f"This looks like {kind}, which anyone who reads the hook can use."
                yield Hit(hook, at, message, module=file.module)


@lru_cache(maxsize=256)
def _secrets(text: str) -> tuple[tuple[Position, str], ...]:
    if not _RANDOM_RUN.search(text):
        return ()
    found: dict[int, tuple[Position, str]] = {}
    for secret in find_secrets(text):
        value = text[secret.start : secret.end]
        is_variable = value.isidentifier() and text.endswith("= ", 0, secret.start)
        if _looks_real(value) and not is_variable:
            at = position(text, secret.start)
            found.setdefault(at.line, (at, secret.kind))
    return tuple(found.values())


def _looks_real(value: str) -> bool:
    is_random = re.search(r"\d", value) and re.search(r"[A-Za-z]", value) and len(set(value)) > 7
    return bool(is_random and _NOT_CODE.fullmatch(value) and not _MADE_UP.search(value))
