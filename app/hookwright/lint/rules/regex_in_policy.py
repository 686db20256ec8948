"""A policy's pattern is written as a regex, where the service expects a glob.

Hook matchers are regexes, but in a tool access policy `*` is the only wildcard, and `.`, `^`, `|`
and `\\` stand for themselves. Such a pattern matches nothing, so a deny or an ask holds nothing.
Write `*` for any text, and give each alternative an entry of its own.
"""

from collections.abc import Iterator

from hookwright.lint import fixes
from hookwright.lint.findings import Fix
from hookwright.lint.policy_patterns import regex_syntax_in
from hookwright.lint.rule import Hit, rule
from hookwright.lint.subject import ListedPattern, patterns
from hookwright.lint.wording import short
from hookwright.spec.policy import ToolPattern

_POLICY = """
permissions:
  deny:
    - RunKubectlWrite.*
"""
BAD = {"tool-permissions.yaml": _POLICY}
GOOD = {"tool-permissions.yaml": _POLICY.replace(".*", "*")}


@rule(patterns, "warning", "certain", means_broken=True)
def check(listed: ListedPattern) -> Iterator[Hit]:
    if piece := regex_syntax_in(listed.pattern):
        yield Hit(
            listed.document,
            listed.path,
            f"A policy takes globs, so `{short(piece)}` is looked for as it stands and this "
            f"{listed.list_name} misses what it is for. The only wildcard is `*`.",
            _as_glob(listed),
        )


def _as_glob(listed: ListedPattern) -> Fix | None:
    text = listed.pattern.text.removeprefix("^").removesuffix("$").replace(".*", "*")
    glob = ToolPattern.parse(text)
    if regex_syntax_in(glob) or not glob.tools(listed.tools):
        return None
    return fixes.setting(f"Write `{short(text)}`", listed.document, listed.path, text)
