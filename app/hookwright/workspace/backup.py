"""A backup is one SQLite file, whichever database it came from or goes to."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from alembic.migration import MigrationContext
from sqlalchemy import (
    JSON,
    URL,
    Connection,
    MetaData,
    NullPool,
    Table,
    create_engine,
    func,
    inspect,
    select,
)

from hookwright.errors import HookwrightError
from hookwright.settings import Settings
from hookwright.spec.writing import replacing
from hookwright.workspace.database import Database, explained, location, migrate, sqlite_path

# Restoring credentials would bring revoked sessions and tokens back to life.
_LEFT_OUT = {"alembic_version", "credentials", "leases"}


def back_up(settings: Settings, file: Path) -> dict[str, int]:
    """Copies one consistent moment, even while servers run. Returns each table's row count."""
    if file.exists():
        raise HookwrightError(f"{file} already exists. Give the backup a new name.")
    if not file.parent.is_dir():
        raise HookwrightError(f"There is no folder {file.parent}. Create it first.")
    if not settings.database_url and not sqlite_path(settings).exists():
        raise HookwrightError(f"There is no database {location(settings)}. Check --data-dir.")
    with (
        explained(location(settings)),
        closing(Database(settings)) as database,
        database.engine.connect() as source,
    ):
        if settings.database_url:
            source.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        else:
            source.exec_driver_sql("BEGIN")
        version = _version(source, f"The database {location(settings)}")
        with (
            explained(f"in {file}"),
            replacing(file, new_file_mode=0o600) as draft,
            _opened(Path(draft.name), "rw") as target,
        ):
            target.exec_driver_sql("PRAGMA journal_mode = OFF")  # A failed draft is thrown away.
            return _copy(source, target, version)


def restore(settings: Settings, file: Path) -> dict[str, int]:
    """All or nothing, and only into an empty database."""
    if not file.is_file():
        raise HookwrightError(f"There is no file {file}.")
    with _opened(file, "ro") as source:
        with explained(f"in {file}"):
            version = _version(source, str(file))
            if source.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
                raise HookwrightError(f"{file} is damaged. Use another backup.")
        with (
            explained(location(settings)),
            closing(Database(settings)) as database,
            database.schema_lock() as target,
        ):
            if inspect(target).get_table_names():
                raise HookwrightError(
                    f"The database {location(settings)} is in use, and a restore never overwrites. "
                    "Restore into a new data folder or an empty PostgreSQL database."
                )
            counts = _copy(source, target, version)
            migrate(target)
    return counts


@contextmanager
def _opened(file: Path, mode: str) -> Iterator[Connection]:
    url = URL.create("sqlite", database=file.resolve().as_uri(), query={"uri": "1", "mode": mode})
    with create_engine(url, poolclass=NullPool, hide_parameters=True).begin() as connection:
        yield connection


def _version(connection: Connection, name: str) -> str:
    if version := MigrationContext.configure(connection).get_current_revision():
        return version
    raise HookwrightError(f"{name} holds no Hookwright data.")


def _copy(source: Connection, target: Connection, version: str) -> dict[str, int]:
    migrate(target, version)
    originals, counts = _reflect(source), {}
    for name, table in _reflect(target).items():
        counts[name] = 0
        query = select(originals[name]).order_by(*originals[name].primary_key)
        for rows in source.execute(query.execution_options(yield_per=100)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])
            counts[name] += len(rows)
        serial = table.autoincrement_column
        if target.dialect.name == "postgresql" and serial is not None:
            sequence = func.pg_get_serial_sequence(name, serial.name)
            target.execute(select(func.setval(sequence, func.max(serial))))
    return counts


def _reflect(connection: Connection) -> dict[str, Table]:
    """The tables as they are in this version of the schema, each after those it refers to."""
    schema = MetaData()
    schema.reflect(connection)
    for table in schema.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type.none_as_null = bool(column.nullable)
    return {table.name: table for table in schema.sorted_tables if table.name not in _LEFT_OUT}
