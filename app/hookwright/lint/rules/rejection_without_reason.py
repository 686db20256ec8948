"""A rejection carries no reason, or carries it on the wrong stream.

On Stop, the service treats a rejection without a reason as approval. A tool is still blocked, but
the agent is not told why. With JSON, the reason goes in `reason`. With exit 2, it is whatever the
script wrote to stderr, and stdout is not read.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.facts.model import Ending
from hookwright.lint.findings import Fix, Severity
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import judging_scripts
from hookwright.spec.events import Moment

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        jq -e '.stop_hook_active or (.final_output | test("Owner:"))' >/dev/null && exit 0
        echo "Add a line that starts with Owner:"
        exit 2
"""
GOOD = BAD.replace('with Owner:"', 'with Owner:" >&2')


@rule(judging_scripts, "error", "certain")
def check(script: HookScript) -> Iterator[Hit]:
    hook, facts = script.hook, script.facts
    is_stop = hook.moment is Moment.ANSWER
    severity: Severity = "error" if is_stop else "warning"
    effect = "it counts as approval" if is_stop else "the agent is not told why"
    for reply in facts.replies:
        if reply.rejects and reply.lacks_reason:
            message = f"This rejection has no `reason`, so {effect}. Say what the agent should do."
            yield Hit(hook, reply.at, message, severity=severity)
    for ending in facts.endings:
        if ending.code == 2 and ending.lacks_reason:
            cause = "stdout is not read" if ending.maybe_after else "nothing is written there"
            yield Hit(
                hook,
                ending.at,
                f"Exit 2 takes its reason from stderr, and {cause}, so {effect}. "
                "Write the reason to stderr.",
                _to_stderr(script, ending),
                severity=severity,
                certainty="likely",
            )


def _to_stderr(script: HookScript, ending: Ending) -> Fix | None:
    just_before = [each for each in ending.surely_after if each.at.line >= ending.at.line - 1]
    said = [output for output in just_before if not output.replies]
    # Making a Stop rejection count could start a loop that nothing ends.
    if len(said) != 1 or (script.hook.moment is Moment.ANSWER and not script.has_loop_guard):
        return None
    if script.hook.language == "bash":
        text = script.patched(said[0].at, r"""echo +(?:"[^"`(\\]*"|'[^']*')""", r"\g<0> >&2")
    elif any(module.name == "sys" for module in script.facts.imports):
        text = script.patched(
            said[0].at, r"""(print\(f?(?:"[^"]*"|'[^']*'))\)""", r"\1, file=sys.stderr)"
        )
    else:
        return None
    return fixes.rewriting("Write the reason to stderr", script.hook, text)
