"""`set -e` ends the script when a search finds nothing.

`grep`, `jq -e` and `[` answer no by failing. Outside a condition, `set -e` then stops the script
with exit 1 before it gives its verdict, and `failMode` decides instead. Put the command in an `if`,
or add `|| true`.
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
        set -e
        context=$(cat)
        [ "$(jq .stop_hook_active <<<"$context")" = true ] && exit 0
        owner=$(jq -r .final_output <<<"$context" | grep Owner:)
        if [ -z "$owner" ]; then echo 'Add a line that starts with Owner:' >&2; exit 2; fi
"""
GOOD = BAD.replace("grep Owner:", "grep Owner: || true")


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    for at, name in script.facts.fatal_tests:
        when = "this count starts at 0" if name == "((" else f"`{name}` says no"
        yield Hit(
            script.hook,
            at,
            f"When {when}, `set -e` ends the script with exit 1 before its verdict. "
            "Use `if`, or add `|| true`.",
        )
