"""Keeps each deploy's state once, stores the order of environments, and makes names unique."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_PURPOSES = {"deploy": "push", "rollback": "rollback", "adoption": "reading"}
_DEFAULT_ORDER = ("local", "dev", "test", "staging", "prod")
# Version 0.1 put environments in this order by their names, then other names, then production.
_STAGES = (
    "emulator|local|sandbox|dev|development",
    "test|testing|qa|int|integration",
    "uat|stage|staging|preprod|pre",
    "canary",
)
_OTHER, _PRODUCTION = len(_STAGES), len(_STAGES) + 1


def upgrade() -> None:
    _move_target_deploys()
    _reshape_deploys()
    _store_order()
    _rename_namesakes()
    _reshape_targets()


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _old_rank(environment: str) -> int:
    if re.match("prod|prd|live", environment):
        return _PRODUCTION
    for rank, stage in enumerate(_STAGES):
        if re.match(f"({stage})(?![a-z])", environment):
            return rank
    return _OTHER


def _move_target_deploys() -> None:
    deploy_key = sa.ForeignKey("deploys.id", ondelete="CASCADE")
    new = op.create_table(
        "target_deploys",
        sa.Column("deploy_id", sa.Text, deploy_key, primary_key=True),
        sa.Column("target_id", sa.Integer, sa.ForeignKey("targets.id"), primary_key=True),
        sa.Column("wave", sa.Integer, nullable=False),
        sa.Column("environment", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("wrote", sa.Boolean, nullable=False),
        sa.Column("reached_at", sa.DateTime),
        sa.Column("record", sa.JSON, nullable=False),
        sa.Index("ix_target_deploys_target_id_reached_at", "target_id", "reached_at"),
    )
    connection, old = op.get_bind(), _table("deploy_stops")
    for deploy in connection.execute(sa.select(_table("deploys"))).all():
        query = sa.select(old).filter_by(deploy_id=deploy.id).order_by(old.c.target_id)
        rows = [_converted(deploy, row) for row in connection.execute(query)]
        # A plan keeps the waves that it was shown with.
        waves = sorted(dict.fromkeys(row["environment"] for row in rows), key=_old_rank)
        for row in rows:
            connection.execute(new.insert().values(wave=waves.index(row["environment"]), **row))
    op.drop_table("deploy_stops")


def _converted(deploy: sa.Row[Any], row: sa.Row[Any]) -> dict[str, Any]:
    record = dict(row.record)
    status, wrote = record.pop("status"), record.pop("wrote")
    acknowledged = record.pop("acknowledged")
    del record["is_rollback"]
    record["purpose"] = _PURPOSES[deploy.kind]
    identity = {"id": deploy.set_id, "source": deploy.set_id, "is_whole": True}
    record["plan"] = record["plan"] | {"identity": identity}
    if deploy.kind == "adoption":
        reached_at = deploy.planned_at
    elif status == "waiting":
        reached_at = None
    else:
        reached_at = _time(record["at"])
    if acknowledged:
        status = "acknowledged"
    elif status == "failed" and "changed after the plan was made" in record["message"]:
        status = "outdated"
    return {
        "deploy_id": deploy.id,
        "target_id": row.target_id,
        "environment": record["plan"]["target"]["environment"],
        "state": status,
        "wrote": wrote,
        "reached_at": reached_at,
        "record": record,
    }


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC).replace(tzinfo=None)


def _reshape_deploys() -> None:
    op.drop_index("ix_deploys_state_planned_at", "deploys")
    op.alter_column("deploys", "state", new_column_name="phase")
    op.execute("UPDATE deploys SET phase = 'ended' WHERE phase NOT IN ('planned', 'running')")
    op.drop_column("deploys", "all_fields")
    op.create_index("ix_deploys_phase_planned_at", "deploys", ["phase", "planned_at"])
    op.create_index("ix_deploys_undoes_id", "deploys", ["undoes_id"])


def _store_order() -> None:
    """Keeps the order that was in use, leaving out for an admin whatever was a mere guess."""
    connection, targets = op.get_bind(), _table("targets")
    query = sa.select(targets.c.environment).filter_by(removed=False).order_by(targets.c.name)
    in_use = list(dict.fromkeys(connection.scalars(query)))
    unused = [name for name in _DEFAULT_ORDER if name not in in_use]
    by_rank = defaultdict(list)
    for name in [*unused, *in_use]:
        by_rank[_old_rank(name)].append(name)
    if by_rank[_OTHER][1:]:  # Such as eu-prod and eu-staging, which went by their targets' names.
        del by_rank[_OTHER]
    by_rank[_PRODUCTION] = [
        name
        for name in by_rank[_PRODUCTION]
        if re.match("(prod|production|prd|live)(?![a-z])", name)
    ]
    order = [name for rank in sorted(by_rank) for name in by_rank[rank]]
    if set(order) != set(_DEFAULT_ORDER):
        connection.execute(
            _table("preferences").insert(), {"key": "environment_order", "value": order}
        )


def _rename_namesakes() -> None:
    connection, targets = op.get_bind(), _table("targets")
    query = sa.select(targets.c.id, targets.c.name).filter_by(removed=False).order_by(targets.c.id)
    rows = connection.execute(query).all()
    taken, seen = {name.casefold() for _, name in rows}, set()
    for target_id, name in rows:
        if name.casefold() in seen:
            number = 2
            while f"{name} {number}".casefold() in taken:
                number += 1
            name = f"{name} {number}"
            connection.execute(targets.update().filter_by(id=target_id).values(name=name))
            taken.add(name.casefold())
        seen.add(name.casefold())
    in_use = sa.text("NOT removed")
    op.create_index(
        "ix_targets_name",
        "targets",
        ["name"],
        unique=True,
        sqlite_where=in_use,
        postgresql_where=in_use,
    )


def _reshape_targets() -> None:
    op.drop_column("targets", "claimed_by")
    op.drop_column("targets", "last_written_by")
    for name, empty in {"accepted_hooks": "[]", "weakening_hooks": "{}", "switches": "[]"}.items():
        op.add_column("targets", sa.Column(name, sa.JSON, nullable=False, server_default=empty))
