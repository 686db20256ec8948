"""The matcher is not a regex.

A matcher is a regex over the whole tool name, and a lone `*` is the only glob that the service
knows. A pattern that does not compile matches nothing, so the hook never runs.
"""

import re
from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.near_misses import hits
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import LintSubject, everything
from hookwright.lint.wording import short

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: "Run(AzCli|Kubectl.*", command: exit 0}
"""
GOOD = BAD.replace("Kubectl", "Kubectl)")


@rule(everything, "error", "certain", can_be_ignored=False)
def check(subject: LintSubject) -> Iterator[Hit]:
    for document, problem in subject.problems:
        if problem.topic == "matcher":
            [hook] = (hook for hook in document.hooks if hook.path == problem.path[:-1])
            regex = re.sub(r"(?<![.\\)\]])\*", ".*", hook.matcher)
            fix = fixes.setting(f"Write `{short(regex)}`", hook, ("matcher",), regex)
            is_glob = hits(regex, subject.tools)
            yield Hit(document, problem.path, problem.message, fix if is_glob else None)
