"""The script reads a field that this event does not send.

The value is always missing, so the check built on it always goes one way. Stop sends
`final_output`, `stop_hook_active` and `stop_rejection_count`. PostToolUse sends `tool_name`,
`tool_input`, `tool_result` and `tool_succeeded`, and PreToolUse the first two. All send
`hook_event_name`, `agent_name`, `current_turn`, `max_turns` and `execution_summary`.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from functools import lru_cache

from hookwright.lint import fixes
from hookwright.lint.rule import Hit, rule, scripts
from hookwright.lint.script import HookScript
from hookwright.lint.wording import short
from hookwright.spec.fields import CONTEXT_FIELDS
from hookwright.spec.spelling import fold

BAD = """
hooks:
  PostToolUse:
    - type: command
      matcher: "*"
      script: |
        #!/usr/bin/env python3
        import json, sys
        context = json.load(sys.stdin)
        if "AccountKey=" in str(context.get("tool_response")):
            print(json.dumps({"decision": "block", "reason": "The result holds a key."}))
"""
GOOD = BAD.replace("tool_response", "tool_result")

_SAME_AS = {
    "lastassistantmessage": "final_output",
    "toolresponse": "tool_result",
    "tooloutput": "tool_result",
    "transcriptpath": "execution_summary",
}
_PROBABLY = {
    **dict.fromkeys(("response", "finalresponse", "output", "answer"), "final_output"),
    **dict.fromkeys(("toolargs", "arguments", "input", "command"), "tool_input"),
    "result": "tool_result",
    "transcript": "execution_summary",
    "tool": "tool_name",
}


@rule(scripts, "warning", "likely", means_broken=True)
def check(script: HookScript) -> Iterator[Hit]:
    hook, facts = script.hook, script.facts
    sent = CONTEXT_FIELDS[hook.event]
    for at, key in facts.context_keys:
        if key in sent:
            continue
        if events := [event for event, names in CONTEXT_FIELDS.items() if key in names]:
            if not facts.reads("hook_event_name"):  # One script can serve several events.
                message = (
                    f"`{key}` is sent on {events[0]}, so on {hook.event} it is always missing."
                )
                yield Hit(hook, at, message, certainty="certain")
            continue
        message = f"{hook.event} is not known to send `{short(key)}`."
        if not (meant := _meant(key[:60], sent)):
            yield Hit(hook, at, f"{message} Expect it to be missing.")
        elif not facts.reads(meant):  # Otherwise it is only a fallback.
            is_safe = meant == _SAME_AS.get(fold(key)) or fold(key) == fold(meant)
            text = script.patched(at, rf"(.*?[.\"']){key}\b", rf"\g<1>{meant}") if is_safe else None
            if text and hook.text.count(key) > 1:
                text = None
            fix = fixes.rewriting(f"Read `{meant}`", hook, text)
            yield Hit(hook, at, f"{message} Read `{meant}`.", fix)


@lru_cache(maxsize=256)
def _meant(key: str, sent: tuple[str, ...]) -> str | None:
    by_fold = {fold(name): name for name in sent}
    if (known := (_SAME_AS | _PROBABLY).get(fold(key))) in sent:
        return known
    return next((by_fold[near] for near in get_close_matches(fold(key), by_fold, 1, 0.85)), None)
