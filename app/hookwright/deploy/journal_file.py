"""The command line's journal: one line of JSON each time that a delivery moves on."""

import os
import threading
from pathlib import Path

from pydantic import ValidationError

from hookwright.deploy.records import Delivery
from hookwright.errors import HookwrightError


class JournalFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()

    def record(self, delivery: Delivery) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        if self.path.parent.name == ".hookwright":  # It holds live agents' instructions.
            self.path.with_name(".gitignore").write_text("*\n")
        # Starting with a newline keeps this record apart from one that a crash cut short.
        line = b"\n" + delivery.model_dump_json().encode() + b"\n"
        with self._lock, open(self.path, "ab", opener=_for_owner_only) as file:
            file.write(line)
            file.flush()
            os.fsync(file.fileno())

    def by_target(self) -> dict[str, list[Delivery]]:
        """Each target's deliveries as they were last recorded, oldest first."""
        latest: dict[str, Delivery] = {}
        data = self.path.read_bytes() if self.path.exists() else b""
        for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
            try:
                delivery = Delivery.model_validate_json(line)
            except ValidationError as error:
                if not line.strip() or "EOF while parsing" in error.errors()[0]["msg"]:
                    continue
                raise HookwrightError(
                    f"{self.path}:{number}: This is not a record that push wrote. "
                    "Mend or remove the line, or name another file with --journal."
                ) from None
            latest.pop(delivery.id, None)
            latest[delivery.id] = delivery
        found: dict[str, list[Delivery]] = {}
        for delivery in latest.values():
            found.setdefault(delivery.plan.target.url, []).append(delivery)
        return found


def _for_owner_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
