"""Lint could not follow a script, or a part of it.

The rules about verdicts, exit codes and context fields have not seen that part, so their silence
says nothing about it. Give the hook cases that make it object and cases that make it pass, and run
them with `hookwright test`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        eval "$(jq -r '@sh "turn=\\(.current_turn)"')"
        echo "Turn ${turn:-0}" >&2
"""
GOOD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/bin/bash
        turn=$(jq -r .current_turn)
        echo "Turn ${turn:-0}" >&2
"""

_ADVICE = "Only a test case can show what it does."


@rule(scripts, "note", "certain")
def check(script: HookScript) -> Iterator[Hit]:
    if script.facts.given_up:
        at, reason = script.facts.given_up
        yield Hit(script.hook, at, f"This script was not analysed: {reason}. {_ADVICE}")
    for at, what in script.facts.unread:
        yield Hit(script.hook, at, f"Not analysed: {what}. {_ADVICE}")
