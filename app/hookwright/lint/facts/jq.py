"""The little that is read of a jq program: the keys it takes and the object it builds."""

import re

from hookwright.lint.facts.values import HOLE, UNKNOWN, Dynamic, Object, Values, context_part
from hookwright.spec.tree import Position

_STRING = r'"(?:[^"\\]|\\.)*+"'
_TOKEN = re.compile(rf"{_STRING}|[\w$.]+|\S")
_ROOT_KEY = re.compile(r"(?<![\w\])?.$\"])\.([A-Za-z_]\w*)")
_PLAIN_PATH = re.compile(r'\s*((?:\.\w+\??)+)\s*(?://\s*(?:empty|""|"\w*"|0|false|\{\})\s*)?')
_CONSTANTS = {"true": True, "false": False, "null": None}


def root_keys(program: str) -> list[str]:
    """After the first bar or function call, `.` may no longer be the input."""
    code = re.sub(rf"{_STRING}|#.*", '""', program)
    return _ROOT_KEY.findall(re.split(r"\||\w\(|\bdef\b", code)[0])


def selected(program: str) -> Values:
    found = _PLAIN_PATH.fullmatch(program)
    return (context_part(*re.findall(r"\w+", found[1])),) if found else UNKNOWN


def built(program: str, at: Position) -> Object | None:
    """The object, where the whole program is one literal."""
    value = _value(_TOKEN.findall(program), at)[0]
    return value if isinstance(value, Object) and HOLE not in program else None


def _value(tokens: list[str], at: Position) -> Values:
    if len(tokens) == 1 and tokens[0] in _CONSTANTS:
        return (_CONSTANTS[tokens[0]],)
    if len(tokens) == 1 and tokens[0].startswith('"'):
        text = tokens[0][1:-1]
        return (Dynamic(f"{HOLE}{text}"),) if "\\" in text else (text,)
    if tokens[:1] != ["{"] or tokens[-1] != "}" or (entries := _entries(tokens[1:-1])) is None:
        return UNKNOWN
    named = {e[0].strip('"$'): _value(e[2:], at) for e in entries if e[0] != "("}
    return (Object(at, named, is_open=len(named) < len(entries)),)


def _entries(tokens: list[str]) -> list[list[str]] | None:
    entries: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            return None
        if token == "," and not depth:
            entries.append([])
        else:
            entries[-1].append(token)
    return [entry for entry in entries if entry]
