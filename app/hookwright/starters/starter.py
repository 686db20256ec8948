import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, Literal

from hookwright.errors import HookwrightError
from hookwright.spec.emit import inline

_LONGEST_ANSWER = 4000


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    default: str
    help: str = ""
    kind: Literal["line", "lines", "count"] = "line"

    def read(self, typed: str) -> Any:
        lines = [line.strip() for line in typed.splitlines() if line.strip()]
        if not lines or len(typed) > _LONGEST_ANSWER:
            raise HookwrightError(f"{self.label} needs 1 to {_LONGEST_ANSWER:,} characters.")
        if self.kind != "count":
            return lines if self.kind == "lines" else " ".join(lines)
        if not re.fullmatch(r"[1-9]|1[0-9]|2[0-5]", lines[0]):
            raise HookwrightError(f"{self.label} must be a number from 1 to 25.")
        return int(lines[0])


@dataclass(frozen=True)
class StarterCase:
    name: str
    given: dict[str, Any]  # the keys of a test case that say what happens
    verdict: str


# A hook's fields, and examples of what it passes and rejects.
Written = tuple[dict[str, Any], list[StarterCase]]


@dataclass(frozen=True)
class Built:
    event: str
    fields: dict[str, Any]
    examples: list[StarterCase]
    files: dict[str, str]  # modules that the script imports, to put beside the hook

    def cases(self, hook_id: str) -> list[dict[str, Any]]:
        """Each expects this hook's verdict alone, so that it holds beside other hooks."""
        return [
            {"name": each.name, **each.given, "expect": {"verdicts": {hook_id: each.verdict}}}
            for each in self.examples
        ]


@dataclass(frozen=True)
class Starter:
    key: str
    title: str
    summary: str
    event: str
    inputs: tuple[Input, ...]
    write: Callable[..., Written]

    def build(self, typed: Mapping[str, str], policy_denies: Sequence[str] = ()) -> Built:
        values = {each.name: each.read(typed.get(each.name, each.default)) for each in self.inputs}
        return Built(self.event, *self.write(**values), {})


def text(name: str, **values: Any) -> str:
    """Fills in `{{value}}` as a literal, so that the user's text stays data, and `{{>file}}`."""

    def fill(found: re.Match[str]) -> str:
        return text(found[2]).rstrip() if found[1] else _literal(values[found[2]])

    template = files(__package__).joinpath("texts", f"{name}.txt").read_text("utf-8")
    return re.sub(r"\{\{(>?)([\w-]+)\}\}", fill, template)


def _literal(value: Any) -> str:
    # JSON text, numbers and lists are also Python. The service would expand $ARGUMENTS.
    if isinstance(value, list) and len(json.dumps(value)) > 70:
        return "[\n" + "".join(f"    {_literal(item)},\n" for item in value) + "]"
    return inline(value).replace("$ARGUMENTS", "\\u0024ARGUMENTS")
