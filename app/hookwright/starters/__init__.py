"""Ready-made hooks: a few answers in, a correct hook and its test cases out."""

from hookwright.errors import HookwrightError
from hookwright.starters import answers, guards, tool_results
from hookwright.starters.starter import Starter

STARTERS = {
    starter.key: starter for starter in (*guards.PRESETS, *tool_results.STARTERS, *answers.STARTERS)
}


def starter_named(key: str) -> Starter:
    if key not in STARTERS:
        raise HookwrightError(f"No starter is named {key!r}. There are: {', '.join(STARTERS)}.")
    return STARTERS[key]
