"""Typed access to a suite's YAML, where a wrong value is an error at its own line."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from hookwright.spec.tree import KeyPath, Node, ReadError, position


class Value:
    __slots__ = ("_file", "_path", "raw")

    def __init__(self, raw: Any, path: KeyPath, file: tuple[str, str, Node]) -> None:
        self.raw, self._path, self._file = raw, path, file

    def __contains__(self, key: str) -> bool:
        return key in self.raw

    def __getitem__(self, step: str | int) -> "Value":
        return Value(self.raw[step], (*self._path, step), self._file)

    @property
    def line(self) -> int:
        return position(self._file[1], self._trail()[-1].start).line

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
        return [self[i] for i in range(len(self.raw))] if isinstance(self.raw, list) else [self]

    def text(self) -> str:
        if isinstance(self.raw, str):
            return self.raw
        if not isinstance(self.raw, int | float):
            raise self._wrong("text")
        # `4.10` and `true` mean what was typed.
        trail = self._trail()
        is_spelt_out = len(trail) > len(self._path) and not trail[-1].style
        written = self._file[1][trail[-1].start : trail[-1].end]
        return written.split()[-1] if is_spelt_out else str(self.raw)

    def choice(self, choices: Collection[str]) -> str:
        if (word := self.text()) not in choices:
            raise self.error(f"{self._label} cannot be `{word}`. {_advice(word, choices)}")
        return word

    def flag(self) -> bool:
        if not isinstance(self.raw, bool):
            raise self._wrong("true or false")
        return self.raw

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
        return self._file[2].trail(self._path)

    def _wrong(self, wanted: str) -> ReadError:
        shown = "empty" if self.raw is None else f"{self.raw!r:.60}"
        return self.error(f"{self._label} must be {wanted}, not {shown}.")

    def _error_at(self, node: Node, reason: str) -> ReadError:
        path, text, _ = self._file
        return ReadError(reason, position(text, node.start), path)


def _advice(word: str, choices: Collection[str]) -> str:
    if near := get_close_matches(word.lower(), choices, 1) or get_close_matches(word, choices, 1):
        return f"Did you mean `{near[0]}`?"
    return f"Choose from: {', '.join(choices)}."
