"""The script sleeps for longer than its time-out.

It is stopped before its verdict, and `failMode` decides, which by default allows. Shorten the wait
or raise `timeout`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = """
hooks:
  Stop:
    - {type: command, timeout: 5, command: sleep 10}
"""
GOOD = BAD.replace("5", "15")


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    for at, seconds in script.facts.sleeps:
        if seconds >= (timeout := script.hook.get("timeout")):
            message = f"This sleep uses up the {timeout} s time-out, so `failMode` decides instead."
            yield Hit(script.hook, at, message)
