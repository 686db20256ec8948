"""Reads and edits the `Guard(...)` call in a guard's script, and leaves the rest as it is."""

import ast
import json
from collections.abc import Mapping, Sequence

from hookwright.effects.guard import flattened
from hookwright.effects.shipped import GUARD_MODULE

# A response or a time zone, or a list of places, windows, rules or patterns.
GuardSetting = str | list[str]

_LONGEST_LINE = 100


def read_settings(script: str) -> dict[str, GuardSetting] | None:
    """None unless the script makes one guard, from plain values."""
    call = _guard_call(script)
    if call is None or call.args:
        return None
    settings: dict[str, GuardSetting] = {}
    for keyword in call.keywords:
        try:
            value = ast.literal_eval(keyword.value)
        except (ValueError, TypeError):
            return None
        if keyword.arg is None:
            return None
        settings[keyword.arg] = value if isinstance(value, str) else flattened(value)
    return settings or None


def with_settings(script: str, wanted: Mapping[str, GuardSetting]) -> str:
    """Rewrites only the values that differ. The script must be one that `read_settings` reads."""
    for name, value in wanted.items():
        call, current = _guard_call(script), read_settings(script)
        assert call and current
        if current.get(name, []) == value:
            continue
        keyword = next((each for each in call.keywords if each.arg == name), call.keywords[-1])
        start, end = _span(script, keyword)
        if keyword.arg == name:
            script = script[:start] + written_setting(name, value) + script[end:]
        else:
            script = f"{script[:end]},\n    {written_setting(name, value)}{script[end:]}"
    return script


def repeated_denies(script: str) -> list[str] | None:
    """The policy's deny patterns that a guard repeats. None for any other script."""
    settings = read_settings(script)
    return None if settings is None else flattened(settings.get("policy_denies", []))


def with_policy_denies(script: str, patterns: Sequence[str]) -> str:
    return with_settings(script, {"policy_denies": list(patterns)})


def written_setting(name: str, value: GuardSetting) -> str:
    one_line = f"{name}={_literal(value)}"
    if isinstance(value, str) or len(f"    {one_line},") <= _LONGEST_LINE:
        return one_line
    items = "".join(f"        {_literal(item)},\n" for item in value)
    return f"{name}=[\n{items}    ]"


def _literal(value: GuardSetting) -> str:
    """JSON text and lists are also Python."""
    return json.dumps(value, ensure_ascii=False)


def _guard_call(script: str) -> ast.Call | None:
    if f"from {GUARD_MODULE} import" not in script:
        return None
    try:
        nodes = ast.walk(ast.parse(script))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    guards = [call for call in calls if isinstance(call.func, ast.Name) and call.func.id == "Guard"]
    return guards[0] if len(guards) == 1 else None


def _span(script: str, node: ast.keyword) -> tuple[int, int]:
    lines = script.split("\n")

    def offset(line: int, column_in_bytes: int) -> int:
        before = sum(len(each) + 1 for each in lines[: line - 1])
        return before + len(lines[line - 1].encode()[:column_in_bytes].decode())

    start = offset(node.lineno, node.col_offset)
    return start, offset(node.end_lineno or 0, node.end_col_offset or 0)
