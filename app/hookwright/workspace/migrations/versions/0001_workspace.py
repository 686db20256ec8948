"""People, hook sets, revisions, runs, the audit log, preferences and leases."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_REFUSAL = "'The audit log is append-only'"
_APPEND_ONLY = {
    "sqlite": [
        f"CREATE TRIGGER audit_no_{name} BEFORE {when} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for name, when in {
            "update": "UPDATE ON audit_events",
            "delete": "DELETE ON audit_events",
            "replace": "INSERT ON audit_events WHEN NEW.id IN (SELECT id FROM audit_events)",
        }.items()
    ],
    "postgresql": [
        "CREATE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql"
        f" AS $$ BEGIN RAISE EXCEPTION {_REFUSAL}; END $$",
        "CREATE TRIGGER audit_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_events"
        " EXECUTE FUNCTION refuse_audit_change()",
    ],
}


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _person(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey("people.id"), nullable=False)


def _index(table: str, *columns: str) -> None:
    op.create_index("_".join(("ix", table, *columns)), table, list(columns))


def upgrade() -> None:
    op.create_table(
        "people",
        sa.Column("id", sa.Integer, primary_key=True),
        *_required(sa.Text, "issuer", "subject", "name", "email", "claimed_role", "keywords"),
        *_required(sa.JSON, "aliases"),
        *_required(sa.DateTime, "signed_in_at"),
        sa.Column("assigned_role", sa.Text),
        sa.UniqueConstraint("issuer", "subject", name="uq_people_issuer_subject"),
    )
    _index("people", "name")

    op.create_table(
        "credentials",
        sa.Column("id", sa.Text, primary_key=True),
        _person("person_id"),
        *_required(sa.Text, "secret_hash", "kind", "label", "highest_role"),
        *_required(sa.DateTime, "created_at", "expires_at"),
        sa.UniqueConstraint("secret_hash", name="uq_credentials_secret_hash"),
    )
    _index("credentials", "person_id")
    _index("credentials", "expires_at")

    op.create_table(
        "hook_sets",
        sa.Column("id", sa.Text, primary_key=True),
        _person("owner_id"),
        *_required(sa.Integer, "revision"),
        *_required(sa.Boolean, "deleted"),
        *_required(sa.DateTime, "updated_at"),
        *_required(sa.JSON, "tags"),
        *_required(sa.Text, "name", "keywords"),
    )
    _index("hook_sets", "deleted", "updated_at", "id")

    op.create_table(
        "revisions",
        sa.Column("set_id", sa.Text, sa.ForeignKey("hook_sets.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        _person("author_id"),
        *_required(sa.DateTime, "created_at"),
        *_required(sa.Text, "message", "digest"),
        *_required(sa.JSON, "writer_ids", "changed", "files"),
    )

    op.create_table(
        "runs",
        sa.Column("id", sa.Text, primary_key=True),
        _person("owner_id"),
        *_required(sa.DateTime, "started_at"),
        *_required(sa.Boolean, "kept"),
        sa.Column("answer", sa.JSON),
        sa.Column("payload", sa.JSON),
    )
    _index("runs", "owner_id", "kept", "started_at")

    op.create_table(
        "audit_events",
        sa.Column("id", sa.Integer, primary_key=True),
        _person("actor_id"),
        *_required(sa.DateTime, "at"),
        *_required(sa.Text, "actor", "action", "subject", "subject_id", "keywords"),
        *_required(sa.JSON, "details"),
    )
    _index("audit_events", "at", "id")
    for key in ("action", "actor_id", "subject_id"):
        _index("audit_events", key, "at", "id")
    for statement in _APPEND_ONLY[op.get_bind().dialect.name]:
        op.execute(statement)

    op.create_table(
        "preferences", sa.Column("key", sa.Text, primary_key=True), *_required(sa.JSON, "value")
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.Text, primary_key=True),
        *_required(sa.Text, "holder"),
        *_required(sa.DateTime, "expires_at"),
    )
