"""Text from the agent is pasted into JSON without escaping.

One quote or line break in the command or the answer breaks the verdict, and those are the very
inputs that a guard is there for. Build the reply with `jq -n --arg` or `json.dumps`.
"""

from collections.abc import Iterator

from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts

BAD = r"""
hooks:
  PostToolUse:
    - type: command
      matcher: RunAzCliWriteCommands
      script: |
        #!/bin/bash
        line=$(jq -r .tool_input.command)
        echo "{\"hookSpecificOutput\": {\"additionalContext\": \"Ran $line\"}}"
"""
GOOD = """
hooks:
  PostToolUse:
    - type: command
      matcher: RunAzCliWriteCommands
      script: |
        #!/bin/bash
        line=$(jq -r .tool_input.command)
        jq -n --arg note "Ran $line" '{hookSpecificOutput: {additionalContext: $note}}'
"""


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    builder = "json.dumps" if script.hook.language == "python" else "jq -n --arg"
    for output in script.facts.outputs:
        if output.flaw == "spliced" and output.stream == "stdout":
            yield Hit(
                script.hook,
                output.at,
                "A quote or line break in the text that is pasted here makes this invalid JSON, "
                f"and the verdict is lost. Build it with `{builder}`.",
            )
