"""One rule to a module: its docstring is its page, and BAD and GOOD are its tested examples."""

from importlib import import_module
from pkgutil import iter_modules

from hookwright.lint.rule import Rule

_found: list[Rule] = [import_module(f"{__name__}.{m.name}").check for m in iter_modules(__path__)]
RULES = {rule.name: rule for rule in _found}
