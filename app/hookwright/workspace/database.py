"""Connects to SQLite or PostgreSQL, and migrates the schema."""

import logging
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlalchemy.orm import Session, sessionmaker

from hookwright.errors import HookwrightError
from hookwright.settings import Settings
from hookwright.workspace.tables import Base

_log = logging.getLogger(__name__)

MAX_CONNECTIONS = 40
_POOL = {"pool_size": 10, "max_overflow": MAX_CONNECTIONS - 10, "hide_parameters": True}
_MIGRATION_LOCK = 0x686F6F6B
# The database is full, stopped or too busy. None of these is a fault in a request.
UNAVAILABLE = (OperationalError, InterfaceError, PoolTimeoutError)


class Database:
    """Use as `with database.session() as db:`, from any thread."""

    def __init__(self, settings: Settings) -> None:
        url = settings.database_url
        self.engine = _postgresql(url.get_secret_value()) if url else _sqlite(sqlite_path(settings))
        self.session = sessionmaker(self.engine, expire_on_commit=False)

    @contextmanager
    def schema_lock(self) -> Iterator[Connection]:
        """One transaction, DDL included, for which other starting replicas wait."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql(
                "BEGIN IMMEDIATE"
                if connection.dialect.name == "sqlite"
                else f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"
            )
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def open_database(settings: Settings) -> Database:
    """Connects, and brings the schema up to date."""
    with explained(location(settings)):
        database = Database(settings)
        try:
            with database.schema_lock() as connection:
                migrate(connection)
        except BaseException:
            database.close()
            raise
    return database


def sqlite_path(settings: Settings) -> Path:
    return settings.data_dir.expanduser() / "hookwright.db"


def location(settings: Settings) -> str:
    return "at HOOKWRIGHT_DATABASE_URL" if settings.database_url else f"in {settings.data_dir}"


@contextmanager
def explained(place: str) -> Iterator[None]:
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        raise HookwrightError(f"Cannot use the database {place}: {cause}") from None


def is_faulty_query(error: Exception) -> bool:
    """SQLite reports a mistake of ours, such as a missing table, with the same class of error."""
    return getattr(getattr(error, "orig", None), "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR


def explain_failure(error: Exception) -> str:
    """For whoever made the request. The driver's own words name hosts, so only the log has them."""
    cause = str(getattr(error, "orig", error))
    _log.error("The database failed: %s", cause)
    if re.search("disk is full|disk I/O|No space left|could not extend", cause):
        state = "is full, or cannot be written"
    elif isinstance(error, PoolTimeoutError) or re.search("locked|deadlock", cause):
        state = "is too busy"
    else:
        state = "cannot be reached"
    return f"The server's database {state}, so this was not done. Try again, or tell an admin."


def migrate(connection: Connection, version: str = "head") -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "hookwright.workspace:migrations")
    try:
        command.upgrade(config, version)
    except CommandError as error:
        raise HookwrightError(
            f"This data was written by a newer Hookwright. Upgrade to open it. ({error})"
        ) from None


def upsert(db: Session, table: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that takes an ON CONFLICT clause."""
    return (sqlite if db.get_bind().dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def _postgresql(address: str) -> Engine:
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 10}, **_POOL)
    except ValueError:
        raise HookwrightError(
            "HOOKWRIGHT_DATABASE_URL is not of the form postgresql://user:password@host:port/name."
        ) from None
    except ImportError:
        raise HookwrightError(
            'PostgreSQL needs its driver. In the checkout, run: pip install ".[postgres]"'
        ) from None


def _sqlite(path: Path) -> Engine:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)  # SQLite gives its side files the same permissions.
    _use_write_ahead_log(path)
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": 30}, **_POOL)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: Any) -> None:
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")

    return engine


def _use_write_ahead_log(path: Path, attempts: int = 50) -> None:
    # When two processes make this switch at once, SQLite fails one instead of making it wait.
    try:
        with closing(sqlite3.connect(path)) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts:
            raise
        time.sleep(0.05)
        _use_write_ahead_log(path, attempts - 1)
