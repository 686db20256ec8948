"""Targets, deploys, placements and reviews."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _columns(kind: Any, *names: str, nullable: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=nullable) for name in names]


def _link(name: str, table: str, ondelete: str | None = None, **options: Any) -> sa.Column[Any]:
    kind: Any = sa.Text if table in ("deploys", "hook_sets") else sa.Integer
    key = sa.ForeignKey(f"{table}.id", ondelete=ondelete)
    return sa.Column(name, kind, key, nullable=False, **options)


def upgrade() -> None:
    op.create_table(
        "targets",
        sa.Column("id", sa.Integer, primary_key=True),
        *_columns(sa.Text, "address", "name", "environment", "problem"),
        *_columns(sa.Boolean, "protected", "allows_threads", "removed"),
        *_columns(sa.JSON, "tools", "unmanaged"),
        *_columns(sa.Text, "claimed_by", "last_written_by", nullable=True),
        sa.Column("checked_at", sa.DateTime),
        sa.Column("snapshot", sa.JSON),
        sa.UniqueConstraint("address", name="uq_targets_address"),
    )
    op.create_table(
        "deploys",
        sa.Column("id", sa.Text, primary_key=True),
        _link("set_id", "hook_sets", index=True),
        _link("actor_id", "people"),
        *_columns(sa.Text, "kind", "state", "reason"),
        *_columns(sa.Integer, "revision"),
        *_columns(sa.Boolean, "all_fields"),
        *_columns(sa.DateTime, "planned_at"),
        sa.Column("started_at", sa.DateTime, index=True),
        sa.Column("undoes_id", sa.Text),
        sa.Index("ix_deploys_state_planned_at", "state", "planned_at"),
    )
    op.create_table(
        "deploy_stops",
        _link("deploy_id", "deploys", ondelete="CASCADE", primary_key=True),
        _link("target_id", "targets", primary_key=True, index=True),
        *_columns(sa.JSON, "record"),
        *_columns(sa.Text, "status"),
        *_columns(sa.Boolean, "wrote", "undone"),
        sa.Column("previous_id", sa.Text),
    )
    op.create_table(
        "placements",
        _link("set_id", "hook_sets", primary_key=True),
        _link("target_id", "targets", primary_key=True, index=True),
        _link("deploy_id", "deploys"),
        *_columns(sa.Text, "state"),
        *_columns(sa.Integer, "judged_revision"),
        *_columns(sa.JSON, "claims"),
    )
    op.create_table(
        "reviews",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("deploy_id", "deploys"),
        _link("proposer_id", "people"),
        *_columns(sa.DateTime, "proposed_at"),
        *_columns(sa.Integer, "latest_revision", "base_revision"),
        *_columns(sa.JSON, "protected_ids", "writer_ids", "verdicts"),
        *_columns(sa.Text, "decision"),
        sa.Column("checks", sa.JSON),
        sa.UniqueConstraint("deploy_id", name="uq_reviews_deploy_id"),
    )
    op.create_table(
        "review_comments",
        sa.Column("id", sa.Integer, primary_key=True),
        _link("review_id", "reviews", index=True),
        _link("author_id", "people"),
        *_columns(sa.DateTime, "at"),
        *_columns(sa.Text, "action", "text"),
    )
