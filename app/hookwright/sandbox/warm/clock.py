"""Moves the clock that a Python script sees. It keeps ticking, so waiting loops still end."""

import gc
import sys
import time

TYPE_CHECKING = False  # importing `typing` would slow every fork
if TYPE_CHECKING:
    from typing import Any


def shift(seconds: float) -> None:
    """Makes `time` and `datetime` run this far ahead of the real clock."""
    _shift_time(seconds)
    _shift_datetime()


def _shift_time(seconds: float) -> None:
    real = dict(vars(time))
    nanoseconds = round(seconds * 1e9)

    def now() -> float:
        return float(real["time"]() + seconds)

    def of_timestamp(name: str) -> "Any":
        return lambda moment=None, /: real[name](now() if moment is None else moment)

    def of_clock(name: str, offset: float) -> object:
        return lambda clock, /: real[name](clock) + (offset if clock == time.CLOCK_REALTIME else 0)

    # `logging` stores some of these in a class, where a plain function would become a method.
    vars(time).update(
        time=staticmethod(now),
        time_ns=staticmethod(lambda: real["time_ns"]() + nanoseconds),
        gmtime=staticmethod(of_timestamp("gmtime")),
        localtime=staticmethod(of_timestamp("localtime")),
        ctime=staticmethod(of_timestamp("ctime")),
        asctime=lambda parts=None, /: real["asctime"](parts or time.localtime()),
        strftime=lambda form, parts=None, /: real["strftime"](form, parts or time.localtime()),
        clock_gettime=of_clock("clock_gettime", seconds),
        clock_gettime_ns=of_clock("clock_gettime_ns", nanoseconds),
    )


def _shift_datetime() -> None:
    from datetime import UTC, date, datetime

    def now(cls: "Any", tz: object = None) -> object:
        return cls.fromtimestamp(time.time(), tz)

    def utcnow(cls: "Any") -> object:
        return now(cls, UTC).replace(tzinfo=None)  # type: ignore[attr-defined]

    def today(cls: "Any") -> object:
        return cls.fromtimestamp(time.time())

    # These classes read the clock in C and refuse new attributes. A subclass in their place would
    # change what `repr`, `type` and `isinstance` say, so their own tables are edited instead.
    _attributes(datetime).update(now=classmethod(now), utcnow=classmethod(utcnow))
    _attributes(date).update(today=classmethod(today))
    clear_caches = getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache
    clear_caches()


def _attributes(builtin_class: type) -> "Any":
    return gc.get_referents(vars(builtin_class))[0]
