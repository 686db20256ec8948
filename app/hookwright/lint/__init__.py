"""Finds hooks that cannot work as their authors meant, without running them."""

from hookwright.lint.engine import lint
from hookwright.lint.findings import Directive, Finding, Fix
from hookwright.lint.fixing import fix_all
from hookwright.lint.ignores import Ignores
from hookwright.lint.near_misses import near_misses
from hookwright.lint.rules import RULES
from hookwright.lint.script import can_object

__all__ = [
    "RULES", "Directive", "Finding", "Fix", "Ignores", "can_object", "fix_all", "lint",
    "near_misses",
]  # fmt: skip
