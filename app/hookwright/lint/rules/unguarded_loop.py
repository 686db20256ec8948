"""A command Stop hook can reject for ever.

`maxRejections` caps prompt hooks only. If the agent cannot meet the script's demand, nothing in the
hook system ends the turn. Let the answer out once `stop_rejection_count` reaches a number of your
choice, or when `stop_hook_active` is true.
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
        #!/usr/bin/env python3
        import json, sys
        context = json.load(sys.stdin)
        if "Owner:" not in context["final_output"]:
            print(json.dumps({"ok": False, "reason": "Add a line that starts with Owner:"}))
"""
GOOD = BAD.replace('if "Owner:"', 'if context["stop_rejection_count"] < 3 and "Owner:"')


@rule(scripts, "warning", "certain")
def check(script: HookScript) -> Iterator[Hit]:
    # Where the author has set `maxRejections`, another rule says the same and has the fix.
    if "maxRejections" not in script.hook.fields and (at := script.endless_rejection):
        yield Hit(
            script.hook,
            at,
            "Nothing limits how often a command hook rejects, so an agent that cannot comply "
            "keeps trying. Let the answer out once `stop_rejection_count` reaches a limit.",
        )
