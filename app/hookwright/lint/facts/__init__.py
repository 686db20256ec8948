"""What a script can do, read from its text. Where in doubt, a fact is left out."""

import ast
import warnings
from functools import lru_cache

from hookwright.lint.facts.bash import Bash
from hookwright.lint.facts.flow import Flow, TooIntricateError
from hookwright.lint.facts.model import Facts, Mention
from hookwright.lint.facts.python import Python
from hookwright.spec.tree import Position


@lru_cache(maxsize=256)
def facts_about(text: str, language: str) -> Facts:
    """The result is shared between callers, and must not be changed."""
    flow = Flow()
    try:
        with warnings.catch_warnings(action="ignore"):
            if language == "python":
                Python(text, flow).run(ast.parse(text))
            else:
                Bash(text, flow).run()
    except SyntaxError as error:
        place = Position(error.lineno or 1, max(error.offset or 1, 1))
        return Facts(syntax_error=Mention(place, error.msg))
    except (TooIntricateError, RecursionError, MemoryError, ValueError):
        return Facts(unread=[Mention(Position(1, 1), "it is too intricate")])
    return flow.finish()
