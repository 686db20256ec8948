"""Texts that a hook looks for, guessed from its own strings and regexes. Runs confirm them."""

import ast
import re
import warnings
from collections.abc import Iterable
from itertools import islice, product
from re import _parser  # type: ignore[attr-defined]
from typing import Any

from hookwright.spec.document import Hook

_QUOTED = re.compile(r"""'([^'\n]+)'|"((?:[^"\\\n]|\\.)+)"|`([^`\n]+)`""")
# A bare word after grep, a `case` pattern, and what follows =~.
_BARE = re.compile(r"""\bgrep(?: +-\w+)* +([^\s'"|;&-]\S*)|\*([\w /.-]+)\*|=~ +(.+?) +\]\]""")
# The end of a label such as "az vm delete (VM deletion)", which is no part of a command.
_ASIDE = re.compile(r" \(\w+(?: \w+)+\)$")
_POSIX = {"space": r"\s", "blank": r"\s", "digit": r"\d", "alpha": "a-z", "alnum": r"\w"}
_SAMPLES = " x1-A/."
_MOST_EACH, _MOST, _LONGEST = 40, 300, 200


def literals(hook: Hook) -> list[str]:
    texts = (_ASIDE.sub("", text) for text in _strings(hook))
    found = (sample for text in texts for sample in (*samples(text), text))
    plain = (text.strip() for text in found if not re.search(r"[\\|^\[\]]|\.\*", text))
    usable = (text for text in plain if 1 < len(text) <= _LONGEST and text.isprintable())
    return list(dict.fromkeys(usable))[:_MOST]


def samples(pattern: str) -> list[str]:
    """Short texts that a regex is likely to match, one for each of its alternatives."""
    pattern = re.sub(r"\[:(\w+):\]", lambda found: _POSIX.get(found[1], ""), pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            return _sequence(_parser.parse(pattern[:2000].replace(r"\<", "").replace(r"\>", "")))
    except (re.error, RecursionError, OverflowError):
        return []


def _strings(hook: Hook) -> list[str]:
    if hook.language == "python":
        with warnings.catch_warnings(action="ignore"):
            try:
                nodes = ast.walk(ast.parse(hook.text))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                return []
        return [n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is str]
    texts = _groups(_QUOTED, hook.text) + _groups(_BARE, hook.text)
    texts += [inner for text in texts for inner in _groups(_QUOTED, text)]
    return [text.replace(r"\|", "|") for text in texts]


def _groups(pattern: re.Pattern[str], text: str) -> list[str]:
    return ["".join(groups) for groups in pattern.findall(text)]


def _sequence(items: Iterable[tuple[Any, Any]]) -> list[str]:
    choices = [_item(str(kind), value) or [""] for kind, value in items]
    return ["".join(parts)[: _LONGEST + 1] for parts in islice(product(*choices), _MOST_EACH)]


def _item(kind: str, value: Any) -> list[str]:
    match kind:
        case "LITERAL":
            return [chr(value)]
        case "ANY":
            return ["."]
        case "NOT_LITERAL":
            return [" " if value != ord(" ") else "x"]
        case "IN":
            return [_member(value)]
        case "BRANCH":
            return [text for branch in value[1] for text in _sequence(branch)]
        case "SUBPATTERN":
            return _sequence(value[3])
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            return _repeated(value[0], value[2])
    return [""]


def _repeated(least: int, items: Any) -> list[str]:
    once = _sequence(items)
    if once == [" "] or [str(kind) for kind, _ in items] == ["ANY"]:  # a gap between words
        return [" "]
    return [text * min(least, _LONGEST) for text in once] if least else [""]


def _member(parts: list[tuple[Any, Any]]) -> str:
    def holds(character: str, kind: str, value: Any) -> bool:
        if kind == "CATEGORY":
            name = str(value)
            letter = "s" if "SPACE" in name else "d" if "DIGIT" in name else "w"
            return bool(re.match(f"\\{letter}", character)) != ("NOT" in name)
        low, high = value if kind == "RANGE" else (value, value)
        return kind != "NEGATE" and bool(low <= ord(character) <= high)

    is_negated = str(parts[0][0]) == "NEGATE"
    own = [
        chr(v if str(k) == "LITERAL" else v[0]) for k, v in parts if str(k) in ("LITERAL", "RANGE")
    ]
    for character in (*_SAMPLES, *own):
        if any(holds(character, str(kind), value) for kind, value in parts) != is_negated:
            return character
    return ""
