"""Freeze windows as people type them, and a moment inside and outside of them for a case."""

import re
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from hookwright.effects.guard import WEEKDAYS
from hookwright.errors import HookwrightError

_BOUND = re.compile(
    r"(?:(?P<date>\d{4}-\d\d-\d\d)|(?P<day>[A-Za-z]{3,9}))?[ T]?(?P<time>\d\d?:[0-5]\d)?"
)
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_A_MONDAY = date(2027, 1, 4)
_END_OF_DAY = "24:00"


def read_zone(name: str) -> tzinfo:
    try:
        return UTC if name == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise HookwrightError(
            f"{name!r} is no time zone. Use UTC or one like Europe/Lisbon."
        ) from None


def read_window(typed: str) -> str:
    """In the one spelling that a guard compares. A day with no time counts whole."""
    first, *others = re.split(r" to ", " ".join(typed.split()))
    try:
        (last,) = others or [first]
        start_kind, start = _read_bound(first, "00:00")
        end_kind, end = _read_bound(last, _END_OF_DAY)
    except ValueError:
        raise HookwrightError(
            f"{typed!r} is no freeze window. Write it as `Fri 16:00 to Mon 08:00`, "
            "`22:00 to 06:00` or `2027-12-20 to 2028-01-03`."
        ) from None
    if start_kind != end_kind:
        raise HookwrightError(f"Write both ends of {typed!r} alike: as dates, weekdays or times.")
    if start == end or (start_kind == "date" and end < start):
        raise HookwrightError(f"The freeze window {typed!r} must end after it starts.")
    return f"{start} to {end}"


def _read_bound(typed: str, default_time: str) -> tuple[str, str]:
    found = _BOUND.fullmatch(typed)
    if not typed or not found:
        raise ValueError
    time = (found["time"] or default_time).zfill(5)
    if time > _END_OF_DAY:
        raise ValueError
    if found["date"]:
        day = date.fromisoformat(found["date"])
        if not 2000 <= day.year < 2200:
            raise ValueError
        return "date", f"{day} {time}"
    if found["day"]:
        (name,) = (name for name in _DAY_NAMES if name.startswith(found["day"].lower()))
        return "weekday", f"{name[:3].title()} {time}"
    return "time", time


def start_of(window: str, zone: tzinfo) -> datetime:
    return _moment(window.partition(" to ")[0], zone)


def end_of(window: str, zone: tzinfo) -> datetime:
    """The first moment outside it."""
    return _moment(window.partition(" to ")[2], zone)


def _moment(bound: str, zone: tzinfo) -> datetime:
    written_day, _, time = bound.rpartition(" ")
    if written_day in WEEKDAYS:
        day = _A_MONDAY + timedelta(days=WEEKDAYS.index(written_day))
    else:
        day = date.fromisoformat(written_day) if written_day else _A_MONDAY
    hours, minutes = map(int, time.split(":"))
    midnight = datetime(day.year, day.month, day.day, tzinfo=zone)
    return midnight + timedelta(hours=hours, minutes=minutes)
