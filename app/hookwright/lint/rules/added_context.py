"""`additionalContext` will not do what the hook expects.

It is an extra message: the tool's own result still reaches the agent in full, so it cannot shorten
or redact anything. When several hooks add context to one call, only the last one's is kept.
"""

from collections.abc import Iterator

from hookwright.lint.facts.model import ADDED_CONTEXT
from hookwright.lint.facts.values import quotes_of
from hookwright.lint.near_misses import hits
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import LintSubject, everything
from hookwright.spec.document import Document
from hookwright.spec.events import Moment

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      command: |
        jq -n '{hookSpecificOutput: {additionalContext: "Cite this call."}}'
    - type: command
      matcher: "*"
      command: |
        jq -n '{hookSpecificOutput: {additionalContext: "This call was logged."}}'
"""
GOOD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      command: |
        jq -n '{hookSpecificOutput: {additionalContext: "Cite this call. It was logged."}}'
"""


@rule(everything, "warning", "certain")
def check(subject: LintSubject) -> Iterator[Hit]:
    # For each tool, the last hook that always adds context.
    winners: dict[tuple[Document, str], HookScript] = {}
    for script in reversed(subject.scripts):
        hook = script.hook
        adding = [reply for reply in script.facts.replies if ADDED_CONTEXT in reply.entries]
        if hook.moment is not Moment.AFTER_TOOL or not adding:
            continue
        tools = hits(hook.matcher, subject.tools) or (hook.matcher,)
        if shared := [tool for tool in tools if (hook.document, tool) in winners]:
            later = winners[hook.document, shared[0]].hook
            message = f"On {shared[0]}, {later.id} adds context too, and only the last is kept."
            yield Hit(hook, adding[0].at, f"{message} Merge the two hooks.")
        if _always_adds(script):
            for tool in tools:
                winners.setdefault((hook.document, tool), script)
        for reply in adding:
            quotes_result = "tool_result" in quotes_of(reply.get(ADDED_CONTEXT))
            if quotes_result and "trunc" in script.text.lower():
                message = (
                    "This is added to the tool's full result. It does not replace or shorten it."
                )
                yield Hit(hook, reply.at, message, severity="note")


def _always_adds(script: HookScript) -> bool:
    return all(
        any(ADDED_CONTEXT in r.entries for output in ending.surely_after for r in output.replies)
        for ending in script.facts.endings
    )
