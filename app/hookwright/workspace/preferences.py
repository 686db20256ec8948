"""Values that an admin sets while the server runs, such as the model."""

from typing import Any

from sqlalchemy import JSON, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from hookwright.workspace.database import upsert
from hookwright.workspace.tables import Base


class Preference(Base):
    __tablename__ = "preferences"

    key: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[Any] = mapped_column(JSON)


def get(db: Session, key: str) -> Any:
    return db.scalar(select(Preference.value).filter_by(key=key))


def put(db: Session, key: str, value: Any) -> None:
    insert = upsert(db, Preference).values(key=key, value=value)
    db.execute(insert.on_conflict_do_update(index_elements=["key"], set_={"value": value}))
    db.commit()
