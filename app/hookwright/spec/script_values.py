"""Puts values into scripts, where the whole quoted string `"${{ name }}"` becomes a literal.

The script is really parsed, since the same characters inside a longer string or a here-document
are not a string of their own, and a value written there could end it and become code.
"""

import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from hookwright.spec.values import PLACEHOLDER, UnfitValueError, as_text

if TYPE_CHECKING:
    from tree_sitter import Node

Span = tuple[int, int]

_NOT_A_WHOLE_STRING = (
    'In a script a value must be a whole quoted string, as in `names = "${{ names }}"`. '
    "For the text itself, write `$${{`."
)
_ARITHMETIC_TESTS = ("-eq", "-ne", "-lt", "-le", "-gt", "-ge")
# Bash evaluates a word in these, and a here-document or backticks could be ended by one.
_UNSAFE_AROUND = ("arithmetic_expansion", "subscript", "c_style_for_statement", "heredoc_body")
_TAKES_A_LIST = ("command", "array", "for_statement")
_SHELLS = ("bash", "sh", "python", "python3")


class PythonValues:
    def __init__(self, script: str) -> None:
        self.script = script

    def replacement(self, placeholder: re.Match[str], value: Any) -> tuple[int, int, str]:
        span = _with_quotes(placeholder)
        if span not in self.strings:
            raise UnfitValueError(_NOT_A_WHOLE_STRING)
        return *span, repr(value)

    @cached_property
    def strings(self) -> set[Span]:
        line_starts = [0, *accumulate(len(line) + 1 for line in self.script.split("\n"))]
        spans = set()
        # A script that Python cannot read to its end has lint's own finding.
        with suppress(tokenize.TokenError, SyntaxError):
            for token in tokenize.generate_tokens(io.StringIO(self.script).readline):
                if token.type == tokenize.STRING:
                    line, column = token.start
                    start = line_starts[line - 1] + column
                    spans.add((start, start + len(token.string)))
        return spans


class BashValues:
    def __init__(self, script: str) -> None:
        self.script = script

    def replacement(self, placeholder: re.Match[str], value: Any) -> tuple[int, int, str]:
        span = _with_quotes(placeholder)
        string = self.strings.get(span)
        if string is None or string.parent is None:
            raise UnfitValueError(_NOT_A_WHOLE_STRING)
        is_number = type(value) is int
        if not is_number and _would_be_evaluated(string):
            raise UnfitValueError(
                "Bash would read the value as code or arithmetic here. "
                "Pass it as an argument, or compare it as text."
            )
        if not isinstance(value, list):
            return *span, bash_word(value)
        if string.parent.type not in _TAKES_A_LIST:
            raise UnfitValueError(
                "The value is a list, which becomes several words. Put it in an array, "
                'as in `names=("${{ names }}")`, after `for name in`, or among arguments.'
            )
        return *span, " ".join(map(bash_word, value))

    @cached_property
    def strings(self) -> dict[Span, "Node"]:
        from hookwright.shell.grammar import descendants, syntax_tree
        from hookwright.shell.syntax import ShellSyntaxError

        # A placeholder is not valid bash, so the parser is shown letters in its place.
        masked = PLACEHOLDER.sub(lambda found: "x" * len(found[0]), self.script)
        try:
            nodes = descendants(syntax_tree(masked))
        except ShellSyntaxError:
            raise UnfitValueError("The script is not valid bash, so no value is put in.") from None
        strings = (node for node in nodes if node.type in ("string", "raw_string"))
        return {(node.start_byte, node.end_byte): node for node in strings}


def _with_quotes(placeholder: re.Match[str]) -> Span:
    return placeholder.start() - 1, placeholder.end() + 1


def _would_be_evaluated(string: "Node") -> bool:
    for around in _ancestors(string):
        opening = around.children[0].type
        if around.type in _UNSAFE_AROUND or opening in ("`", "(("):
            return True
        if any(_text(child) in _ARITHMETIC_TESTS for child in around.children):
            return around.type == "binary_expression"
    word = string.parent if string.parent and string.parent.type == "concatenation" else string
    if word.parent is None or word.parent.type == "command_name":
        return True
    program = _text(word.parent.child_by_field_name("name"))
    is_inline_code = program in _SHELLS and _text(word.prev_sibling) == "-c"
    return program in ("eval", "let", "trap") or is_inline_code


def _ancestors(node: "Node") -> Iterator["Node"]:
    while node.parent is not None:
        node = node.parent
        yield node


def _text(node: "Node | None") -> str:
    return node.text.decode() if node is not None and node.text else ""


def bash_word(value: Any) -> str:
    """Always on one line, so that the script's line numbers stay its author's."""
    if type(value) is int:
        return str(value)
    text = as_text(value)
    if "\0" in text:
        raise UnfitValueError("Bash cannot hold the NUL character that the value has.")
    if not re.search(r"[\x01-\x1f\x7f]", text):
        return "'" + text.replace("'", "'\\''") + "'"
    escaped = re.sub(r"[\x01-\x1f\x7f'\\]", lambda found: f"\\x{ord(found[0]):02x}", text)
    return f"$'{escaped}'"
