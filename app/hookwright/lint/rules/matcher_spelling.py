"""The matcher misses the tools it names, through case, commas, spaces or a glob.

A matcher is a case-sensitive regex over the whole tool name. Separate names with a bar and nothing
else, and write `.*` for any text: `Run*` matches `Run` and `Runn`, but no tool.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.near_misses import Matcher
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import matchers
from hookwright.lint.wording import listed, short

BAD = """
hooks:
  PostToolUse:
    - {type: command, matcher: "runinterminal, RunShell*", command: exit 0}
"""
GOOD = BAD.replace("runinterminal, RunShell*", "RunInTerminal|RunShell.*")


@rule(matchers, "error", "certain")
def check(matcher: Matcher) -> Iterator[Hit]:
    if repair := matcher.repair:
        better = f"Write `{short(repair.matcher, 120)}`"
        yield Hit(
            matcher.hook,
            ("matcher",),
            f"This misses {listed(repair.gains)}: {repair.slip}. {better}.",
            fixes.setting(better, matcher.hook, ("matcher",), repair.matcher),
        )
