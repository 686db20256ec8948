"""An exit 2 does not end the script, so the rejection is lost.

In bash, a loop at the end of a pipe runs in a subshell, and `exit` leaves only that. Feed the loop
with `<<<` instead. In Python, a bare `except:` also catches `sys.exit`. Write `except Exception:`.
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
        #!/usr/bin/env python3
        import json, sys
        try:
            if "AccountKey=" in json.load(sys.stdin)["tool_result"]:
                print("The result holds a key.", file=sys.stderr)
                sys.exit(2)
        except:
            pass
"""
GOOD = BAD.replace("except:", "except Exception:")


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    if script.hook.language == "python":
        message = "A bare `except:` catches this exit, so it does not reject. Catch `Exception`."
    else:
        message = "This exit leaves only the pipe's subshell, and the script goes on. Use `<<<`."
    for at in script.facts.swallowed_exits:
        yield Hit(script.hook, at, message)
