"""Typed access to a suite's YAML, where a wrong value is an error at its own line."""

from collections.abc import Collection
from difflib import get_close_matches
from functools import reduce
from typing import Any, NamedTuple

from hookwright.spec.tree import KeyPath, Node, ReadError, position


class _SuiteText(NamedTuple):
    path: str
    text: str
    root: Node


class Value:
    __slots__ = ("_file", "_path", "raw")

    def __init__(self, raw: Any, path: KeyPath, file: _SuiteText) -> None:
        self.raw = raw
        self._path = path
        self._file = file

    @staticmethod
    def of_file(path: str, text: str, root: Node) -> "Value":
        return Value(root.value, (), _SuiteText(path, text, root))

    @staticmethod
    def without_text(raw: Any) -> "Value":
        return Value.of_file("", "", Node(raw, 0, 0, "flow"))

    def __contains__(self, key: str) -> bool:
        return key in self.raw

    def __getitem__(self, step: str | int) -> "Value":
        return Value(self.raw[step], (*self._path, step), self._file)

    def at(self, path: KeyPath) -> "Value":
        return reduce(Value.__getitem__, path, self)

    def holding(self, raw: Any) -> "Value":
        """The same place in the file, with other data."""
        return Value(raw, self._path, self._file)

    @property
    def line(self) -> int:
        return position(self._file.text, self._trail()[-1].start).line

    def error(self, reason: str) -> ReadError:
        *above, node = self._trail()
        key = above[-1].key(self._path[len(above) - 1]) if above else None
        return self._error_at(key or node, reason)

    def mapping(self, keys: Collection[str] | None = None, noun: str = "key") -> "Value":
        if not isinstance(self.raw, dict):
            raise self._wrong("a mapping")
        seen = set()
        for written in self._trail()[-1].keys:
            if written.value in seen:
                raise self._error_at(written, f"`{written.value}` is given twice. Remove one.")
            seen.add(written.value)
        for key in self.raw:
            if keys is not None and key not in keys:
                raise self[key].error(f"There is no {noun} `{key}` here. {_advice(key, keys)}")
        return self

    def items(self) -> list["Value"]:
        """A lone value counts as a list of one."""
        if self.raw is None or self.raw == []:
            raise self.error(f"{self._label} is empty. Fill it in or remove it.")
        if not isinstance(self.raw, list):
            return [self]
        return [self[index] for index in range(len(self.raw))]

    def text(self) -> str:
        if isinstance(self.raw, str):
            return self.raw
        if not isinstance(self.raw, int | float):
            raise self._wrong("text")
        # `4.10` and `true` mean what was typed, unless an alias or a project's value gave them.
        trail = self._trail()
        node = trail[-1]
        if len(trail) <= len(self._path) or node.style or node.value != self.raw:
            return str(self.raw)
        anchor_and_word = self._file.text[node.start : node.end]
        return anchor_and_word.split()[-1]

    def choice(self, choices: Collection[str]) -> str:
        if (word := self.text()) not in choices:
            raise self.error(f"{self._label} cannot be `{word}`. {_advice(word, choices)}")
        return word

    def flag(self) -> bool:
        if not isinstance(self.raw, bool):
            raise self._wrong("true or false")
        return self.raw

    def flag_at(self, key: str, *, default: bool) -> bool:
        return self[key].flag() if key in self else default

    def count(self, most: int) -> int:
        if type(self.raw) is not int or not 0 <= self.raw <= most:
            raise self._wrong(f"a whole number from 0 to {most:,}")
        return self.raw

    @property
    def _label(self) -> str:
        if not self._path:
            return "A suite"
        key = next(step for step in reversed(self._path) if isinstance(step, str))
        return f"`{key}`" if key == self._path[-1] else f"Each item of `{key}`"

    def _trail(self) -> list[Node]:
        return self._file.root.trail(self._path)

    def _wrong(self, wanted: str) -> ReadError:
        shown = "empty" if self.raw is None else f"{self.raw!r:.60}"
        return self.error(f"{self._label} must be {wanted}, not {shown}.")

    def _error_at(self, node: Node, reason: str) -> ReadError:
        return ReadError(reason, position(self._file.text, node.start), self._file.path)


def _advice(word: str, choices: Collection[str]) -> str:
    if near := get_close_matches(word.lower(), choices, 1) or get_close_matches(word, choices, 1):
        return f"Did you mean `{near[0]}`?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none."
