"""The script searches `execution_summary` as if it were text.

The field holds the path of the transcript file. Open that file to see the conversation.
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
        history = context["execution_summary"]
        if "az monitor" not in history and not context["stop_hook_active"]:
            print(json.dumps({"ok": False, "reason": "Check the metrics before you answer."}))
"""
GOOD = BAD.replace('context["execution_summary"]', 'open(context["execution_summary"]).read()')


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    opens_files = any(call.name.endswith(("open", "Path")) for call in script.facts.calls)
    for at, subject, kind, _ in script.facts.comparisons:
        if subject.part == ("execution_summary",) and kind == "contains" and not opens_files:
            message = "This searches a file's name: `execution_summary` is a path. Read the file."
            yield Hit(script.hook, at, message)
