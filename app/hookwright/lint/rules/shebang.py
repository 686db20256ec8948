"""The script's first line does not name a language that the service runs.

The service supports `#!/bin/bash` and `#!/usr/bin/env python3`, on the very first line. Python
without that line is taken for shell and fails. Under `script: >` YAML joins the lines, so the code
becomes part of the shebang: write `script: |`.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.code import code_files
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import has_known_shebang, is_python_without_shebang
from hookwright.lint.subject import hooks
from hookwright.lint.wording import short
from hookwright.spec.document import Hook
from hookwright.spec.fields import SHEBANGS
from hookwright.spec.tree import Position

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        import json
        print(json.dumps({"ok": True}))
"""
GOOD = BAD.replace("|\n", "|\n        #!/usr/bin/env python3\n")

_START = Position(1, 1)


@rule(hooks, "error", "certain")
def check(hook: Hook) -> Iterator[Hit]:
    if not hook.is_command:
        return
    text = code_files(hook)[0].text
    first, _, rest = text.partition("\n")
    if is_python_without_shebang(text):
        mended = SHEBANGS["python"] + "\n" + re.sub(r"\A\s*#!.*\n", "", text)
        yield Hit(
            hook,
            _START,
            f"This is Python, but its first line is not `{SHEBANGS['python']}`, so it is run as "
            "shell and fails.",
            fixes.rewriting("Start with the Python shebang", hook, mended),
            certainty="likely",
        )
    elif not first.startswith("#!") or first.rstrip() in SHEBANGS.values():
        return
    elif has_known_shebang(text):
        wanted = SHEBANGS[hook.language]
        fix = fixes.rewriting(f"Write `{wanted}`", hook, f"{wanted}\n{rest}")
        message = f"The service documents `{wanted}`; `{short(first)}` may not be accepted."
        has_options = " -" in first
        yield Hit(
            hook, _START, message, None if has_options else fix, severity="note", certainty="likely"
        )
    elif first.startswith(tuple(f"{shebang} " for shebang in SHEBANGS.values())):
        message = "The code is on the shebang's line, so it never runs. Write `script: |`."
        yield Hit(hook, _START, message)
    else:
        supported = " or ".join(f"`{shebang}`" for shebang in SHEBANGS.values())
        yield Hit(hook, _START, f"The service runs {supported}, not `{short(first)}`.")
