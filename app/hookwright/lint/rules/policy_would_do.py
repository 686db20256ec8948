"""A deny pattern in the tool access policy would do this hook's job.

A policy needs no script, cannot crash or time out, and cannot be switched off in a thread. Keep the
hook if the agent needs its reason. A hook that only looks for fixed text in a command is reported
only where the hook set already has a policy.
"""

import re
from collections.abc import Iterator

from hookwright.lint.facts.model import Ending
from hookwright.lint.near_misses import hits
from hookwright.lint.rule import Hit, rule
from hookwright.lint.script import HookScript
from hookwright.lint.subject import LintSubject, everything
from hookwright.lint.wording import listed
from hookwright.spec.events import Moment
from hookwright.spec.tools import COMMAND_TOOLS

BAD = """
metadata: {name: no-writes}
spec:
  eventType: PreToolUse
  hook:
    type: command
    matcher: RunAzCliWriteCommands
    command: echo 'This agent is read-only.' >&2; exit 2
"""
GOOD = """
permissions:
  deny: [RunAzCliWriteCommands]
"""

_PLAIN_TEXT = re.compile(r"[\w /=-]+")
_OTHER_CONDITIONS = re.compile(r"\b(?:not|and|elif|else|re)\b|! |&&|\|\||grep -\w*v")


@rule(everything, "note", "certain")
def check(subject: LintSubject) -> Iterator[Hit]:
    for script in subject.scripts:
        hook, facts = script.hook, script.facts
        # A policy covers every custom agent and thread, so it replaces only a hook that does too.
        is_everywhere = hook.is_agent_level and not hook.is_on_demand
        if not is_everywhere or hook.moment is not Moment.BEFORE_TOOL or not facts.rejections:
            continue
        tools = hits(hook.matcher, subject.tools)
        if all(map(_denies, facts.endings)):
            patterns = ["*"] if hook.matcher in ("*", ".*") else list(tools)
        elif subject.hook_set.policy and set(tools) & set(COMMAND_TOOLS):
            tool = tools[0] if len(tools) == 1 else "bash"
            patterns = [f"{tool}(*{text}*)" for text in _texts_looked_for(script)]
        else:
            continue
        if patterns:
            names = listed(f"`{pattern}`" for pattern in patterns)
            message = f"A tool access policy would do this with no script: deny {names}."
            yield Hit(hook, ("matcher",), message)


def _denies(ending: Ending) -> bool:
    printed = (output for output in ending.surely_after if output.stream == "stdout")
    replies = [reply for output in printed for reply in output.replies]
    if ending.code == 0 and replies:
        return all(reply.always_rejects for reply in replies)
    return ending.code == 2


def _texts_looked_for(script: HookScript) -> list[str]:
    """Empty unless finding one of these in the command is the script's only condition."""
    facts = script.facts
    code = re.sub(r"""#.*|"[^"]*"|'[^']*\'""", "", script.text)
    if len(facts.comparisons) != 1 or _OTHER_CONDITIONS.search(code):
        return []
    [comparison] = facts.comparisons
    if comparison.kind != "contains" or comparison.subject.part != ("tool_input", "command"):
        return []
    texts = list(comparison.candidates)
    for pattern in facts.patterns:
        texts = pattern.text.split("|") if pattern.dialect == "extended" else [pattern.text]
    is_plain = all(isinstance(text, str) and _PLAIN_TEXT.fullmatch(text) for text in texts)
    return texts if is_plain else []
