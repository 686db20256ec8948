"""Turns an author's spelling of keys and values into the service's, and records each change."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from hookwright.spec.fields import Field
from hookwright.spec.tree import KeyPath

_SYNONYMS = {"systemprompt": "instructions", "timeoutseconds": "timeout", "hookbody": "hook"}
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Conversion:
    """Something that the author wrote one way and the service wants another."""

    path: KeyPath
    part: Literal["key", "value", "place", "side file"]
    written: str
    wire: str

    def __str__(self) -> str:
        return f"{self.written} → {self.wire}"


def fold(word: object) -> str:
    return str(word).strip().lower().replace("_", "").replace("-", "")


def spelt_as(wanted: str, keys: Iterable[str]) -> str | None:
    """The author's spelling of a key, preferring the exact one."""
    spellings = [key for key in keys if fold(key) == fold(wanted)]
    return wanted if wanted in spellings else next(iter(spellings), None)


@cache
def _by_fold(names: tuple[str, ...]) -> dict[str, str]:
    synonyms = {word: name for word, name in _SYNONYMS.items() if name in names}
    return {fold(name): name for name in names} | synonyms


class Respelling:
    def __init__(self) -> None:
        self.moves: dict[KeyPath, KeyPath] = {}
        self.conversions: list[Conversion] = []

    def mapping(
        self,
        values: Mapping[str, Any],
        fields: Mapping[str, Field],
        written: KeyPath,
        path: KeyPath,
    ) -> dict[str, Any]:
        """Known fields in wire spelling, unknown ones as they are, and no nulls."""
        self.moves.setdefault(path, written)
        names = _by_fold(tuple(fields))
        result: dict[str, Any] = {}
        for key, value in values.items():
            name = key if key in fields else names.get(fold(key), key)
            if name != key and (name in values or name in result):
                name = key  # Two spellings of one field: both stay, for lint to report.
            self.moves[*path, name] = (*written, key)
            if value is None:
                continue
            if name != key:
                self.conversions.append(Conversion((*path, name), "key", key, name))
            result[name] = self.value(value, fields.get(name), (*path, name))
        return result

    def value(self, value: Any, field: Field | None, path: KeyPath) -> Any:
        if field and field.type is int and isinstance(value, float) and value.is_integer():
            return int(value)
        if field is None or not isinstance(value, str):
            return value
        wire: Any = value
        if field.choices:
            wire = spelt_as(value, field.choices) or value
        elif field.type is bool:
            wire = _BOOLEANS.get(value.lower(), value)
        elif field.type is int and value.isdecimal() and len(value) < 10:
            wire = int(value)
        if wire != value:
            shown = str(wire).lower() if field.type is bool else str(wire)
            written = value if field.choices else f'"{value}"'
            self.conversions.append(Conversion(path, "value", written, shown))
        return wire
