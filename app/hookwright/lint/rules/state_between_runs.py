"""The script keeps a file for its next run.

Nothing says that the sandbox outlives a run, so a counter may always read zero and a log may
vanish. Count rejections with `stop_rejection_count`, read history from the transcript, and log to
stderr.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts
from hookwright.lint.wording import short

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: "*", command: jq -r .tool_name >> /tmp/calls.log}
"""
GOOD = BAD.replace(">> /tmp/calls.log", ">&2")


@rule(scripts, "warning", "likely")
def check(script: HookScript) -> Iterator[Hit]:
    for at, name in script.facts.kept_files:
        message = f"`{short(name)}` may be gone by the next run: the sandbox is not known to last."
        yield Hit(script.hook, at, message)
