"""A branch can never be taken.

The script tests for a tool that the matcher never lets in, for another event, for capitals in
lowered text, or for text in a value that is not text, or it rejects after it has already exited.
A branch for a failed tool is one too, since PostToolUse fires only after a tool has succeeded.
The check looks present and never runs.
"""

from collections.abc import Iterator

from hookwright.lint.facts.model import Comparison
from hookwright.lint.near_misses import hits
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import scripts
from hookwright.lint.wording import short
from hookwright.spec.events import Moment

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: RunAzCliReadCommands
      script: |
        #!/usr/bin/env python3
        import json, sys
        if json.load(sys.stdin)["tool_name"] == "RunAzCliWriteCommands":
            print("A change was made.", file=sys.stderr)
"""
GOOD = BAD.replace("RunAzCliReadCommands", "RunAzCli.*")


@rule(scripts, "warning", "certain", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    for at in script.facts.dead_rejections:
        yield Hit(script.hook, at, "The script has always exited before this rejection.")
    for at in script.facts.failure_branches:
        message = "PostToolUse fires only after a tool has succeeded, so this branch never runs."
        if script.hook.moment is Moment.AFTER_TOOL:
            yield Hit(script.hook, at, message, certainty="likely")
    for comparison in script.facts.comparisons:
        is_constant = all(isinstance(value, str) for value in comparison.candidates)
        if is_constant and (why := _never(script, comparison)):
            yield Hit(script.hook, comparison.at, f"This can never match: {why}")


def _never(script: HookScript, comparison: Comparison) -> str | None:
    hook, subject, wanted = script.hook, comparison.subject, comparison.candidates
    if subject.is_lowercase:
        has_capitals = all(text != text.lower() for text in wanted)
        why = f"the text is in lower case, and `{short(wanted[0])}` is not."
        return why if has_capitals else None
    if comparison.kind == "contains":
        return _among_keys(script, comparison)
    if "" in wanted:
        return None
    if subject.part == ("tool_name",) and hook.has_matcher and hook.matcher:
        is_let_in = hits(hook.matcher, wanted) or wanted[0] in ("unknown", "null")
        return None if is_let_in else f"the matcher never lets `{short(wanted[0])}` in."
    if subject.part == ("hook_event_name",):
        return None if hook.event in _tested(script, comparison) else f"the event is {hook.event}."
    if subject.part not in (("stop_hook_active",), ("tool_succeeded",)):
        return None
    if hook.language == "python":
        return f"`{subject.part[0]}` is a boolean, not text."
    is_spelt_right = {"true", "false"} & _tested(script, comparison)
    return None if is_spelt_right else "jq prints `true` or `false`, in lower case."


def _among_keys(script: HookScript, comparison: Comparison) -> str | None:
    is_input = comparison.subject.part == ("tool_input",) and "isinstance" not in script.text
    if is_input and all(" " in text for text in comparison.candidates):
        return "`tool_input` is a mapping, so `in` looks at its keys. Look in its `command`."
    return None


def _tested(script: HookScript, like: Comparison) -> set[object]:
    """Every text that the script compares the same part of the context with."""
    same = (c for c in script.facts.comparisons if c.subject.part == like.subject.part)
    return {value for each in same for value in each.candidates if isinstance(value, str)}
