"""The script fails with exit 1 where it means to reject.

Only exit 2 blocks. Any other failure is a hook error: JSON on stdout is not read, and `failMode`
decides, which by default lets everything through. A bash script also exits with 1 when its last
command is a test that says no.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.model import Ending
from hookwright.lint.findings import Fix
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import judging_scripts
from hookwright.lint.wording import find
from hookwright.spec.events import Moment

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      command: if grep -q AccountKey=; then echo 'The result holds a key.' >&2; exit 1; fi
"""
GOOD = BAD.replace("exit 1", "exit 2")

_FAULT = re.compile(
    r"\b(?:jq|python3?|stdin|json|payload|hook (?:input|context|error)|pars(?:e|ing))\b",
    re.IGNORECASE,
)


@rule(judging_scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    hook, facts = script.hook, script.facts
    blocks = hook.get("failMode") == "block"
    effect = "`failMode: block` blocks, as an error" if blocks else "`failMode` lets it through"
    for ending in facts.endings:
        if ending.code in (0, 2, None):
            continue
        failure = f"Exit {ending.code} is a hook error, not a rejection, so {effect}."
        if ending.cause == "last test":
            yield Hit(
                hook,
                ending.at,
                f"When this test says no, the script ends with exit 1. {failure} "
                "End with exit 0 to pass, or exit 2 to reject.",
                severity="note" if facts.rejections and not blocks else None,
            )
        elif _follows_a_rejection(ending):
            message = f"{failure} The JSON verdict is read only after exit 0."
            yield Hit(
                hook,
                ending.at,
                message,
                _exiting(script, ending, 0),
                severity=None if blocks else "error",
            )
        elif ending.cause == "exit" and not facts.rejections and not _reports_a_fault(ending):
            has_reason = any(output.stream == "stderr" for output in ending.surely_after)
            fix = _exiting(script, ending, 2) if has_reason else None
            message = f"{failure} To reject, exit 2 with the reason on stderr."
            yield Hit(hook, ending.at, message, fix, severity="note" if blocks else None)


def _follows_a_rejection(ending: Ending) -> bool:
    printed = (output for output in ending.surely_after if output.stream == "stdout")
    return any(reply.rejects for output in printed for reply in output.replies)


def _reports_a_fault(ending: Ending) -> bool:
    """A script that cannot do its job is right to exit with 1."""
    return any(find(_FAULT, output.text.text) for output in ending.surely_after)


def _exiting(script: HookScript, ending: Ending, code: int) -> Fix | None:
    title = f"Exit with {code}"
    text = script.patched(ending.at, r"(exit +|(?:sys\.)?exit\()\d+\b", rf"\g<1>{code}")
    if text and script.hook.moment is Moment.ANSWER and not script.has_loop_guard:
        rejections = script.hook.get("maxRejections")
        title, text = f"{title}, up to {rejections} times", script.guarded(text, rejections)
    return fixes.rewriting(title, script.hook, text)
