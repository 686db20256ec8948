"""A JSON rejection goes to stderr or to a log file, where nobody reads it.

After exit 0 only stdout is parsed, and empty stdout allows. Print the verdict to stdout, or exit 2
with plain text on stderr. After `exec >file`, nothing that the script prints reaches stdout.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      script: |
        #!/bin/bash
        if grep -q AccountKey=; then
          echo '{"decision": "block", "reason": "The result holds a key."}' >&2
        fi
"""
GOOD = BAD.replace(" >&2", "")


@rule(scripts, "error", "certain")
def check(script: HookScript) -> Iterator[Hit]:
    facts = script.facts
    if facts.rejections:  # Then the line on stderr is a log of the real verdict.
        return
    for ending in facts.endings:
        if ending.code != 0:
            continue
        for output in ending.maybe_after:
            if output.stream == "redirected" and output.replies:
                message = "After `exec`, this verdict goes to a file, so the hook allows."
                yield Hit(script.hook, output.at, f"{message} Redirect only stderr: `exec 2>>`.")
            elif any(reply.rejects for reply in output.replies):
                message = "This rejection goes to stderr, so the hook allows. Print it to stdout."
                yield Hit(script.hook, output.at, message)
