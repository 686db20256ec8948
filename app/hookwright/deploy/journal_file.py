"""The command line's journal: one line of JSON each time that a delivery moves on."""

import codecs
import os
import threading
from pathlib import Path

from pydantic import ValidationError

from hookwright.deploy.records import Delivery
from hookwright.errors import HookwrightError
from hookwright.spec.writing import write_text


class JournalFile:
    """Records are appended, so that two commands at once cannot lose each other's.

    A record counts only if it is whole: one that a crash or a full disk cut short is passed over.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def record(self, delivery: Delivery) -> None:
        # Starting with a newline keeps this record apart from one that was cut short.
        line = b"\n" + delivery.model_dump_json().encode() + b"\n"
        with self._lock:
            self._make_folder()
            with open(self.path, "ab", opener=_for_owner_only) as file:
                file.write(line)
                file.flush()
                os.fsync(file.fileno())

    def by_target(self) -> dict[str, list[Delivery]]:
        """Each target's deliveries as they were last recorded, oldest first."""
        latest: dict[str, Delivery] = {}
        data = self.path.read_bytes() if self.path.exists() else b""
        for number, line in enumerate(data.removeprefix(codecs.BOM_UTF8).splitlines(), 1):
            if delivery := self._parsed(line, number):
                latest.pop(delivery.id, None)
                latest[delivery.id] = delivery
        found: dict[str, list[Delivery]] = {}
        for delivery in latest.values():
            found.setdefault(delivery.plan.target.url, []).append(delivery)
        return found

    def _parsed(self, line: bytes, number: int) -> Delivery | None:
        if not line.strip():
            return None
        try:
            return Delivery.model_validate_json(line)
        except ValidationError as error:
            if "EOF while parsing" in error.errors()[0]["msg"]:
                return None
            raise HookwrightError(
                f"{self.path}:{number}: This is not a record that push wrote. "
                "Mend or remove the line, or name another file with --journal."
            ) from None

    def _make_folder(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        ignore_file = self.path.with_name(".gitignore")
        # The journal holds live agents' instructions, which must not be committed.
        if self.path.parent.name == ".hookwright" and not ignore_file.exists():
            write_text(ignore_file, "*\n")


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
