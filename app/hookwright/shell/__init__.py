"""Reads bash into commands and words, with tree-sitter. It knows nothing of hooks."""

from hookwright.shell.reading import parse
from hookwright.shell.syntax import ShellSyntaxError, all_words, simple_commands

__all__ = ["ShellSyntaxError", "all_words", "parse", "simple_commands"]
