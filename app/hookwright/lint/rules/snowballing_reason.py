"""The rejection's reason holds the whole transcript.

Each reason joins the conversation, so the next one holds it again, and the size doubles with every
round. On a live agent this ended with the hook's output failing to parse. Send a short instruction.
"""

from collections.abc import Iterator

from hookwright.lint.facts.values import quotes_of
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = """
hooks:
  Stop:
    - type: command
      script: |
        #!/usr/bin/env python3
        import json, sys
        context = json.load(sys.stdin)
        history = open(context["execution_summary"]).read()
        if "az monitor" not in history and context["stop_rejection_count"] < 3:
            print(json.dumps({"ok": False, "reason": f"Check the metrics first. {history}"}))
"""
GOOD = BAD.replace('f"Check the metrics first. {history}"', '"Check the metrics first."')


@rule(scripts, "warning", "observed")
def check(script: HookScript) -> Iterator[Hit]:
    for at, reasons in script.facts.rejections:
        if "transcript" in quotes_of(reasons):
            message = (
                "This reason holds the transcript, and then joins it, so it grows every round."
            )
            yield Hit(script.hook, at, f"{message} Send a short instruction.")
