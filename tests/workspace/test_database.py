import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from hookwright.errors import HookwrightError
from hookwright.settings import Settings
from hookwright.workspace import hook_sets, preferences
from hookwright.workspace.database import open_database
from tests.databases import all_tables, on_both_databases


@on_both_databases
def test_migrations_build_what_the_models_declare(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []


@on_both_databases
def test_the_database_itself_refuses_to_rewrite_the_audit_log(db, author):
    hook_sets.create(db, author, "Guards", {})
    third = {
        "sqlite": "REPLACE INTO audit_events SELECT * FROM audit_events",
        "postgresql": "TRUNCATE audit_events",
    }[db.get_bind().dialect.name]
    for statement in ("UPDATE audit_events SET actor = ''", "DELETE FROM audit_events", third):
        with pytest.raises(DBAPIError, match="append-only"):
            db.execute(text(statement))
        db.rollback()


@on_both_databases
def test_a_preference_can_be_replaced(db):
    assert preferences.get(db, "model") is None
    preferences.put(db, "model", {"name": "small"})
    preferences.put(db, "model", {"name": "large"})
    assert preferences.get(db, "model") == {"name": "large"}


def test_the_sqlite_files_are_private_and_commits_reach_the_disk(db, author, storage):
    folder = storage["data_dir"]
    assert {path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())} == {0}
    assert db.scalar(text("PRAGMA synchronous")) == 2


def test_a_database_from_a_newer_version_is_refused(db, storage):
    db.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    db.commit()
    with pytest.raises(HookwrightError, match="newer Hookwright"):
        open_database(Settings(**storage))


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "hookwright.db").write_text("notes " * 100)
    with pytest.raises(HookwrightError, match="not a database"):
        open_database(Settings(data_dir=tmp_path))
    assert (tmp_path / "hookwright.db").read_text() == "notes " * 100
