"""The audit log as CSV and as JSON, streamed."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from hookwright.workspace.audit import Event

COLUMNS = ("id", "at", "actor_id", "actor", "action", "subject", "subject_id", "details")
# Spreadsheets also start a cell after a semicolon or a tab, depending on the locale.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")


def as_json(batches: Iterable[list[Event]]) -> Iterator[bytes]:
    yield b"["
    for index, batch in enumerate(batches):
        rows = ",".join(f"\n{json.dumps(_row(event))}" for event in batch)
        yield f"{',' if index else ''}{rows}".encode()
    yield b"\n]\n"


def as_csv(batches: Iterable[list[Event]]) -> Iterator[bytes]:
    yield f"{','.join(COLUMNS)}\r\n".encode("utf-8-sig")  # Without the mark, Excel garbles accents.
    for batch in batches:
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, _row(event).values()) for event in batch)
        yield text.getvalue().encode(errors="backslashreplace")


def _row(event: Event) -> dict[str, Any]:
    return {name: getattr(event, name) for name in COLUMNS} | {"at": event.at.isoformat()}


def _cell(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else str(value)
    return _FORMULA.sub(r"\1'", text)
