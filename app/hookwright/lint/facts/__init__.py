"""What a script can do, read from its text. Where in doubt, a fact is left out."""

import ast
import warnings
from functools import lru_cache

from hookwright import shell
from hookwright.lint.facts.bash import BashScript
from hookwright.lint.facts.flow import CannotFollowError, Flow
from hookwright.lint.facts.model import Facts, Mention
from hookwright.lint.facts.python import PythonScript
from hookwright.spec.tree import Position, position


@lru_cache(maxsize=256)
def facts_about(text: str, language: str, verdict_modules: frozenset[str] = frozenset()) -> Facts:
    """`verdict_modules` may print or exit. The result is shared, and must not be changed."""
    flow = Flow()
    try:
        with warnings.catch_warnings(action="ignore"):
            if language == "python":
                PythonScript(text, flow, verdict_modules).run(ast.parse(text))
            else:
                BashScript(text, flow).run(shell.parse(text))
    except SyntaxError as error:
        place = Position(error.lineno or 1, max(error.offset or 1, 1))
        return Facts(syntax_error=Mention(place, error.msg))
    except shell.ShellSyntaxError as error:
        place = position(text, min(error.offset, len(text.rstrip())))
        reason = "from here it is not valid bash, or uses a form that lint cannot read"
        return Facts(given_up=Mention(place, reason))
    except CannotFollowError as error:
        return Facts(given_up=error.mention)
    except (RecursionError, MemoryError):
        return Facts(given_up=Mention(Position(1, 1), "it is nested too deeply"))
    except ValueError:
        return Facts(given_up=Mention(Position(1, 1), "it holds a character that cannot be read"))
    return flow.finish()
