"""Reads the time that a case, a command or the chat pane sets for scripts."""

from datetime import UTC, datetime

from hookwright.errors import HookwrightError


def read_time(text: str) -> datetime:
    """ISO 8601. A time with no offset is UTC, so that it means the same on every machine."""
    try:
        time = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise HookwrightError(
            f"{text!r:.60} is not a time. Write it as in 2027-12-24T18:00:00Z."
        ) from None
    if not 1971 <= time.year <= 2200:
        raise HookwrightError("The clock can be set to the years 1971 to 2200.")
    return time if time.tzinfo else time.replace(tzinfo=UTC)
