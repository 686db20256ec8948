"""Prepares a script for bashkit, so that what bashkit cannot do is never hidden."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

# What a script throws away goes here instead, to be searched for signs of a missing feature.
DISCARDED = "/dev/discarded"

_PARSER = Parser(Language(tree_sitter_bash.language()))
_TO_NULL = re.compile(rb"""(\d*|&)>>?\s*(["']?)/dev/null\2""")
_READS_STDIN = re.compile(rb"""(\s*)\$\(\s*<\s*(["']?)/dev/stdin\2\s*\)""")
_PERL_SYNTAX = re.compile(rb"\\[dDAzp]|\(\?|[*+]\?|\[(?:\^|[\w.-]*)\\[sw]")
_HAVE_THEIR_OWN_REGEX = re.compile(rb"(?:jq|e?grep|sed|awk|python3?)\s")


@dataclass(frozen=True)
class PreparedBash:
    source: str  # with the same lines
    is_valid: bool  # by a second parser, which tells the script's mistake from bashkit's
    has_background_jobs: bool
    perl_regex: str | None  # syntax that bashkit's `=~` understands and bash's does not


@lru_cache(maxsize=64)
def prepare(source: bytes) -> PreparedBash:
    root = _PARSER.parse(source).root_node
    pieces, done, has_background_jobs = [], 0, False
    for node in _in_order(root):
        if node.type == "&" and node.parent and node.parent.type != "binary_expression":
            has_background_jobs = True
        if node.start_byte >= done and (change := _change(node, source)):
            end, replacement = change
            pieces += [source[done : node.start_byte], replacement]
            done = end
    text = b"".join([*pieces, source[done:]]).decode()
    return PreparedBash(text, not root.has_error, has_background_jobs, _perl_regex(root))


def _change(node: Node, source: bytes) -> tuple[int, bytes] | None:
    """Where the text to replace ends, and what takes its place."""
    start, end = node.byte_range
    if node.type == "file_redirect" and (found := _TO_NULL.match(source, start, end)):
        return found.end(), found[1] + b">>" + DISCARDED.encode()
    # Bashkit gives an empty string for this one.
    if node.type == "command_substitution" and (found := _READS_STDIN.match(source, start, end)):
        return found.end(), found[1] + b"$(cat)"
    return None


def _perl_regex(root: Node) -> str | None:
    """A pattern may reach `=~` through a variable, so every word that could be one counts."""
    nodes = list(_in_order(root))
    if not any(node.type == "=~" for node in nodes):
        return None
    skip_until = 0
    for node in nodes:
        if node.type == "command" and _HAVE_THEIR_OWN_REGEX.match(node.text or b""):
            skip_until = max(skip_until, node.end_byte)
        is_word = node.type in ("regex", "raw_string", "string_content", "word")
        is_candidate = is_word and node.start_byte >= skip_until
        if is_candidate and (found := _PERL_SYNTAX.search(node.text or b"")):
            return found[0].decode()
    return None


def _in_order(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children)
