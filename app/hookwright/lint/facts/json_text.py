"""Reads JSON that a script or a prompt spells out, with holes where values go."""

import json
import re
from typing import Any

from hookwright.lint.facts.model import Output, PrintedReply, Stream
from hookwright.lint.facts.values import HOLE, Dynamic, Object, Values
from hookwright.spec.tree import Position

_STRING_OR_HOLES = re.compile(rf'"(?:[^"\\]|\\.)*+"?|{HOLE}+', re.DOTALL)
_FREE_TEXT = {"final_output", "tool_input", "tool_result", "stdin", "transcript", "excerpt"}


def printed(at: Position, stream: Stream, text: Dynamic) -> Output:
    if not re.match(r"""\s*\{\s*(?:["'}]|\w+\s*:)""", text.text):
        return Output(at, stream, text)
    if (found := parsed(text.text, at, text.quotes)) is None:
        # A lone `{"a":` may be finished by the next print, and a hole may hold anything.
        is_whole = text.text.rstrip().endswith("}") and HOLE not in text.text
        return Output(at, stream, text, flaw="invalid" if is_whole else None)
    strings = (piece for piece in _STRING_OR_HOLES.findall(text.text) if piece[0] == '"')
    is_spliced = text.quotes & _FREE_TEXT and any(HOLE in string for string in strings)
    return Output(at, stream, text, (PrintedReply.of(found),), "spliced" if is_spliced else None)


def parsed(text: str, at: Position, quotes: frozenset[str] = frozenset()) -> Object | None:
    def values(value: Any) -> Values:
        if isinstance(value, dict):
            entries = {key: values(each) for key, each in value.items() if HOLE not in key}
            return (Object(at, entries, is_open=len(entries) < len(value)),)
        if isinstance(value, list):
            return (Dynamic(),)
        return (Dynamic(value, quotes),) if isinstance(value, str) and HOLE in value else (value,)

    def as_string(piece: re.Match[str]) -> str:
        """A hole outside a string becomes one, so that the text is valid JSON."""
        return piece[0] if piece[0].startswith('"') else f'"{HOLE}"'

    quoted = _STRING_OR_HOLES.sub(as_string, text)
    try:
        found = values(json.loads(quoted))[0]
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, Object) else None
