"""Stdout holds something other than one JSON object.

After exit 0 the service parses all of stdout as the verdict. A log line, a second verdict or a
printed Python dict spoils it. How much the service tolerates is not published; Hookwright takes it
as a hook error, so `failMode` decides. Log to stderr, print one verdict with `json.dumps` or `jq`,
and exit after it.
"""

from collections.abc import Iterator

from hookwright.lint.facts.values import HOLE
from hookwright.lint.rule import Hit, rule, scripts
from hookwright.lint.script import HookScript
from hookwright.lint.wording import short

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        echo "Checking the answer"
        echo '{"ok": true}'
"""
GOOD = BAD.replace('answer"', 'answer" >&2')

_FLAWS = {
    "repr": "Printing a dict gives Python's spelling, which is not JSON. Use json.dumps.",
    "invalid": "This is not valid JSON, so it is no verdict. Check its quotes and its true/false.",
}


@rule(scripts, "warning", "likely", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    hook, facts = script.hook, script.facts
    parsed = {o for ending in facts.endings if ending.code == 0 for o in ending.maybe_after}
    printed = [o for o in facts.outputs if o.stream == "stdout" and o in parsed]
    # JSON that is printed piece by piece, or caught by a redirect, is beyond us.
    if any(not o.replies and not o.flaw and o.text.text.lstrip()[:1] == "{" for o in printed):
        return
    for output in printed:
        text = output.text.text
        if output.flaw in _FLAWS:
            yield Hit(hook, output.at, _FLAWS[output.flaw], None, "error", "certain")
        elif not output.replies and text.strip(f"{HOLE} \t\n"):
            message = f"`{short(text)}` goes to stdout, where only a JSON verdict may. Use stderr."
            yield Hit(hook, output.at, message)
    for first, second in facts.doubled:
        if second in parsed:
            yield Hit(
                hook,
                first.at,
                "The script goes on after this verdict and prints another, so stdout is not one "
                "JSON object. Exit after printing it.",
            )
