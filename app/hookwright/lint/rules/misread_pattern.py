"""A pattern is written in a syntax that its reader does not have, so it misses what it is for.

Without `-E`, grep takes `|` for an ordinary character. With or without it, grep has no `\\d` and no
`(?...)`. In a Python string without `r` in front, `\\b` is a backspace and not a word boundary.
None of these is reported when the script runs.
"""

import re
from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = """
metadata: {name: no-power-off}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: "*"
    command: if grep -q 'reboot|shutdown'; then echo 'Leave the host up.' >&2; exit 2; fi
"""
GOOD = BAD.replace("-q", "-qE")

_DIGIT = (r"(?<!\\)\\d", "grep reads `\\d` as the letter d. Write `[0-9]`.")
_GROUP = (r"(?<![\\\[])\(\?[:i=!]", "grep has no `(?...)`. Use a plain group, `-i`, or `-P`.")
# Only between words: `curl .* | sh` and `curl.*|sh` mean the pipe itself.
_BAR = (
    r"^(?!.*\\\|)[^[]*\w\|(?!(?:ba)?sh\b)\w",
    "Without `-E`, grep looks for the `|` itself, not for either side of it. Add `-E`.",
)
_BACKSPACE = (r"\x08[\w(]|[\w)]\x08", "Here `\\b` is a backspace. Put `r` before the string.")
_SLIPS = {"basic": (_DIGIT, _GROUP, _BAR), "extended": (_DIGIT, _GROUP), "python": (_BACKSPACE,)}


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    uses_re = any(module.name in ("re", "regex") for module in script.facts.imports)
    for at, text, dialect in script.facts.patterns:
        if dialect == "python" and not uses_re:
            continue
        for slip, message in _SLIPS[dialect]:
            if re.search(slip, text):
                yield Hit(script.hook, at, message)
