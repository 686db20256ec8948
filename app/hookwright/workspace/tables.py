"""The base of every table, with column types that act alike on SQLite and PostgreSQL."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, Generic, TypeVar

from sqlalchemy import JSON, ColumnElement, DateTime, Dialect, MetaData, Select, Text, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, Session

from hookwright.errors import HookwrightError

PAGE_SIZE = 50
LARGEST_INTEGER = 2**31 - 1

Row = TypeVar("Row")


class NotFoundError(HookwrightError):
    http_status = 404


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return None if value is None else value.replace(tzinfo=UTC)


class StorableText(TypeDecorator[str]):
    """PostgreSQL refuses NUL and both drivers refuse half a surrogate pair, even in a query."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and re.sub(r"[\x00\ud800-\udfff]", "\ufffd", value)


class EnumText(TypeDecorator[StrEnum]):
    """Stores an enum's value as plain text, so that a new member needs no migration."""

    impl = Text
    cache_ok = True

    def __init__(self, enum: type[StrEnum]) -> None:
        super().__init__()
        self.enum = enum

    def process_bind_param(self, value: StrEnum | None, dialect: Dialect) -> str | None:
        return None if value is None else self.enum(value).value

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.enum(value)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map = {  # noqa: RUF012
        str: StorableText,
        datetime: UtcTime,
        dict[str, str]: JSON,
        dict[str, Any]: JSON(none_as_null=True),
        list[str]: JSON,
        list[int]: JSON,
    }


@dataclass(frozen=True)
class Page(Generic[Row]):
    """Part of a list. The next part is asked for by the last row's key, never by an offset."""

    rows: list[Row]
    more: bool


def keywords_of(*names: str) -> str:
    """What a search looks through. It is folded here, since SQLite ignores case only in ASCII."""
    return "\n".join(names).casefold()


def mentions(keywords: Mapped[str], text: str) -> ColumnElement[bool]:
    return keywords.contains(keywords_of(text), autoescape=True)


def page_of(db: Session, query: Select[Row], size: int = PAGE_SIZE) -> Page[Row]:
    rows = list(db.scalars(query.limit(size + 1)))
    return Page(rows[:size], more=len(rows) > size)
