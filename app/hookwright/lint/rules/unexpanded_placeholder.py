"""A placeholder will reach the service as it stands.

The service fills in `$ARGUMENTS` in a prompt, spelt exactly so, and nothing else. If your own
pipeline fills in `${NAME}` or `{{name}}`, lint and push what it writes.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, hooks, rule
from hookwright.lint.wording import find
from hookwright.spec.document import Hook
from hookwright.spec.fields import CONTEXT_FIELDS

BAD = """
hooks:
  Stop:
    - prompt: |
        Does this answer name an owner? ${ARGUMENTS}
        Reply {"ok": true}, or {"ok": false, "reason": "Name the owning team."}
"""
GOOD = BAD.replace("${ARGUMENTS}", "$ARGUMENTS")

_FIELDS = "|".join({name for names in CONTEXT_FIELDS.values() for name in names})
_ARGUMENTS = re.compile(r"\$\{ARGUMENTS\}|\{\{ *ARGUMENTS *\}\}|\$(?:ARGUMENT|ARGS|[Aa]rguments)\b")
_CONTEXT = re.compile(rf"(?:\$\{{?|\{{\{{ *)(?i:{_FIELDS})\b(?: *\}}+)?")
_TEMPLATE = re.compile(r"\$\{[A-Z][A-Z0-9_]+\}|\{\{ *[A-Za-z][\w.]* *\}\}")
_IN_PYTHON = re.compile(r"""(?<=["'])(?:\$\{[A-Z][A-Z0-9_]+\}|\{\{[A-Z][A-Z0-9_]+\}\})(?=["'])""")
_UNFILLED = "is sent as it stands, unless a step of yours fills it in first."


@rule(hooks, "warning", "certain", means_broken=True)
def check(hook: Hook) -> Iterator[Hit]:
    text = hook.text
    if found := find(_TEMPLATE, hook.matcher):
        yield Hit(hook, ("matcher",), f"`{found[1]}` {_UNFILLED}")
    if hook.is_command:
        if hook.language == "python" and (found := find(_IN_PYTHON, text)):
            yield Hit(hook, found[0], f"`{found[1]}` {_UNFILLED}", severity="note")
    elif found := find(_ARGUMENTS, text):
        fix = fixes.rewriting("Write `$ARGUMENTS`", hook, _ARGUMENTS.sub("$ARGUMENTS", text))
        yield Hit(hook, found[0], f"`{found[1]}` is not filled in. Write `$ARGUMENTS`.", fix)
    elif found := find(_CONTEXT, text):
        message = f"`{found[1]}` is not filled in. `$ARGUMENTS` gives the whole context."
        yield Hit(hook, found[0], message)
    elif found := find(_TEMPLATE, text):
        yield Hit(hook, found[0], f"`{found[1]}` {_UNFILLED}", severity="note")
