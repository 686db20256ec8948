"""Ready-made hooks: a few answers in, a correct hook and its test cases out."""

from hookwright.starters import answers, tool_calls

STARTERS = {starter.key: starter for starter in (*answers.STARTERS, *tool_calls.STARTERS)}
