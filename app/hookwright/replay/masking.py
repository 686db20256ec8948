"""Hides secrets behind x's of the same length, so that a hook which looks for one still fires."""

import json
import re
from collections.abc import Iterable
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

from hookwright.secret_shapes import find_secrets, is_secret_name

Value = TypeVar("Value")

_MOST_REMEMBERED = 200


class Masker:
    """A secret found in `sources` is hidden wherever it turns up, as in a hook's reason.

    `known` are secrets that have no shape to be found by.
    """

    def __init__(self, *sources: Any, known: Iterable[str] = ()) -> None:
        text = json.dumps(sources, ensure_ascii=False)
        found = {text[secret.start : secret.end] for secret in find_secrets(text)}
        # A plain short word after "password:" may be prose, and must not vanish everywhere.
        secrets = {each for each in found if len(each) >= 16 or re.search(r"\d", each)}
        secrets.update(known)
        # Inside JSON, such as a script's input, quotes and backslashes are escaped.
        secrets.update([json.dumps(each, ensure_ascii=False)[1:-1] for each in secrets])
        longest_first = sorted(secrets, key=len, reverse=True)[:_MOST_REMEMBERED]
        self._known = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")
        self._masked: dict[str, str] = {}  # One result appears in several steps.

    def __call__(self, value: Value) -> Value:
        masked: Value = self._mask(value)
        return masked

    def _mask(self, value: Any, is_secret: bool = False) -> Any:
        if type(value) is str:
            return "x" * len(value) if is_secret else self._text(value)
        if isinstance(value, dict):
            return {key: self._mask(each, _holds_secret(value, key)) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self._mask(each, is_secret) for each in value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **self._mask(vars(value)))
        return value

    def _text(self, text: str) -> str:
        if text not in self._masked:
            spans = [(secret.start, secret.end) for secret in find_secrets(text)]
            spans += [match.span() for match in self._known.finditer(text)]
            self._masked[text] = _crossed_out(text, spans)
        return self._masked[text]


def _holds_secret(mapping: dict[str, Any], key: str) -> bool:
    """By the key's own name, or for a `value` by the name or the id beside it."""
    if key.lower() != "value":
        return is_secret_name(key)
    labels = {name: mapping[name] for name in ("name", "id") if isinstance(mapping.get(name), str)}
    return any(find_secrets(json.dumps({name: labels[name], "value": "some"})) for name in labels)


def _crossed_out(text: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            pieces += [text[done:start], "x" * (end - max(start, done))]
            done = end
    return "".join(pieces) + text[done:]
