"""Hides secrets behind x's of the same length, so that a hook which looks for one still fires."""

import json
import re
from collections.abc import Iterator
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

Value = TypeVar("Value")

_NAME = (
    r"(?:password|passwd|pwd|secret|token|credential"
    r"|(?:account|access|api|instrumentation|primary|secondary|master|subscription|private"
    r"|functions)[_-]?key)"
)
_QUOTE = r"""\\{0,7}["']"""  # in JSON that may itself be inside JSON
_VALUE = r"""(?:\\{0,7}"([^"\\\n]{4,})|'([^'\n]{4,})|([^\s;"'\\]{4,}(?<![,.)`])))"""
# What each group captures is secret.
_SECRETS = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----((?:(?!-----END)[^\"])+)",
        rf"(?i){_NAME}(?:{_QUOTE})?[ \t]{{0,9}}[:=][ \t]{{0,9}}{_VALUE}",
        rf"(?i)(?:--[\w-]{{0,30}}{_NAME}|(?:login|secret set)\b[^\n]{{0,300}}? (?:-p|--value))"
        rf"[ =](?!-){_VALUE}",
        r"(?i)\b(?:password|secret|key|token) is [`*]{0,2}(?=[^\s\"\\]{0,99}\d)([^\s`\"\\]{6,})",
        r"(?i)[?&](?:sig|code)=([\w%+/=-]{16,})",
        r"(?<![\w-])eyJ([\w-]{8,2000})\.eyJ([\w-]{8,})\.?([\w-]*)",
        r"(?i)\b(?:bearer|basic) (?!eyJ)(?=[\w~+/.-]{0,99}[\d=])([\w~+/.=-]{12,})",
        r"://[^\s:/@]{0,200}:([^\s/@]{3,500})@",
        r"([\w~.-]{3})\dQ~([\w~.-]{31,})",
        r"\b(?:gh[pousr]_|github_pat_|xox[abp]-|AKIA|sk-)([\w-]{16,})",
        r"(?<![\w+/])([A-Za-z0-9+/]{86}(?===)|[A-Za-z0-9+/]{43}(?==))",  # storage and SAS keys
    )
]
_SECRET_KEY = re.compile(rf"(?i){_NAME}$")


class Masker:
    """A secret found in `sources` is hidden wherever it turns up, as in a hook's reason."""

    def __init__(self, *sources: Any) -> None:
        text = json.dumps(sources, ensure_ascii=False)
        found = {text[start:end] for start, end in _spans(text)}
        # A plain short word after "password:" may be prose, and must not vanish everywhere.
        telling = [each for each in found if len(each) >= 16 or re.search(r"\d", each)]
        longest_first = sorted(telling, key=len, reverse=True)[:200]
        self._known = re.compile("|".join(map(re.escape, longest_first)) or "(?!)")

    def __call__(self, value: Value) -> Value:
        masked: Value = self._mask(value)
        return masked

    def _mask(self, value: Any, key: str = "") -> Any:
        if type(value) is str:
            return "x" * len(value) if _SECRET_KEY.search(key) else self._text(value)
        if isinstance(value, dict):
            return {name: self._mask(each, name) for name, each in value.items()}
        if isinstance(value, list | tuple):
            return type(value)(self._mask(each, key) for each in value)
        if is_dataclass(value) and not isinstance(value, type):
            return replace(value, **self._mask(vars(value)))
        return value

    def _text(self, text: str) -> str:
        pieces, done = [], 0
        for start, end in sorted([*_spans(text), *(m.span() for m in self._known.finditer(text))]):
            if end > done:
                pieces += [text[done:start], "x" * (end - max(start, done))]
                done = end
        return "".join(pieces) + text[done:]


def _spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in _SECRETS:
        for found in pattern.finditer(text):
            yield from (found.span(n) for n, group in enumerate(found.groups(), 1) if group)
