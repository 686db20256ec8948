"""Stdout holds something other than one JSON object.

After exit 0 the service parses all of stdout as the verdict. A log line, a second verdict or a
printed Python dict spoils it. How much the service tolerates is not published; Hookwright takes it
as a hook error, so `failMode` decides. Log to stderr, print one verdict with `json.dumps` or `jq`,
and exit after it.
"""

from collections.abc import Iterator

from hookwright.lint.facts.model import Output
from hookwright.lint.facts.values import HOLE
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts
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
    successes = [ending for ending in facts.endings if ending.code == 0]
    parsed = {output for ending in successes for output in ending.maybe_after}
    printed = [output for output in facts.outputs if output.stream == "stdout" and output in parsed]
    if any(map(_is_piece_of_json, printed)):
        return
    for output in printed:
        text = output.text.text
        if output.flaw in _FLAWS:
            yield Hit(hook, output.at, _FLAWS[output.flaw], severity="error", certainty="certain")
        elif not output.replies and text.strip(f"{HOLE} \t\n"):
            message = f"`{short(text)}` goes to stdout, where only a JSON verdict may. Use stderr."
            yield Hit(hook, output.at, message)
    for first, second in facts.double_replies:
        if second in parsed:
            yield Hit(
                hook,
                first.at,
                "The script goes on after this verdict and prints another, so stdout is not one "
                "JSON object. Exit after printing it.",
            )


def _is_piece_of_json(output: Output) -> bool:
    """Then the other things that are printed may be the rest of it."""
    return not output.replies and not output.flaw and output.text.text.lstrip().startswith("{")
