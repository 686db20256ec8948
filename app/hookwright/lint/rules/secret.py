"""A hook holds what looks like a credential.

Hooks are stored as plain text, come back in full to anyone who can read the agent, and usually sit
in Git. Remove the credential and replace it at its source. Patterns that search for secrets are not
reported.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from hookwright.lint.rule import Hit, hooks, rule
from hookwright.spec.document import Hook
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

_KINDS = {
    "a private key": r"PRIVATE KEY-----\s+([A-Za-z0-9+/]{40,})",
    "an Azure key": r"(?:AccountKey|SharedAccessKey)=([A-Za-z0-9+/]{40,})",
    "a signed URL": r"[?&](?:sig|code)=([\w%+/-]{30,})",
    "a client secret": r"\b(\w{3}\dQ~[\w~.-]{31,})",
    "a GitHub token": r"\b(?:gh[pousr]_|github_pat_)(\w{30,})",
    "an AWS key": r"\bAKIA([A-Z0-9]{16})\b",
    "a Slack token or webhook": r"(?:\bxox[abprs]-|hooks\.slack\.com/services/)([\w/-]{20,})",
    "a Teams webhook": r"webhook\.office\.com/webhookb2/([\w@/-]{60,})",
    "an API key": r"\bsk-([\w-]{32,})",
    "a token": r"(?:Bearer |\beyJ[\w-]{10,400}\.eyJ)([\w.~+/-]{24,})",
    "a password in a URL": r"://[\w.-]{1,60}:([^\s@/${}\[\]\\]{8,99})@",
    "a password or key": r"""(?i:password|passwd|secret|token|api[_-]?key)["']? *[:=] *"""
    r"""["']([\w+/=~.!@#%-]{12,})["']""",
}
_ANY = re.compile("|".join(_KINDS.values()))
# Each kind needs a long run with a digit in it, which is far cheaper to look for.
_RANDOM_RUN = re.compile(r"\d(?:[^\s\\]{6}|(?<=[^\s\\]{7}))")
_MADE_UP = re.compile(r"example|your|xxxx|0000|placeholder|changeme|dummy|redacted", re.IGNORECASE)


@rule(hooks, "warning", "likely")
def check(hook: Hook) -> Iterator[Hit]:
    for at, kind in _secrets(hook.text):
        yield Hit(hook, at, f"This looks like {kind}, which anyone who reads the hook can use.")


@lru_cache(maxsize=256)
def _secrets(text: str) -> tuple[tuple[Position, str], ...]:
    kinds, found = list(_KINDS), []
    for match in _candidates(text):
        group = match.lastindex or 1
        value = match[group]
        is_random = (
            re.search(r"\d", value) and re.search(r"[A-Za-z]", value) and len(set(value)) > 7
        )
        if is_random and not _MADE_UP.search(value):
            found.append((position(text, match.start()), kinds[group - 1]))
    return tuple(found)


def _candidates(text: str) -> Iterator[re.Match[str]]:
    start = previous = 0
    for line in text.split("\n"):
        if _RANDOM_RUN.search(line):  # A private key starts on the line above.
            yield from _ANY.finditer(text, previous, start + len(line))
        previous, start = start, start + len(line) + 1
