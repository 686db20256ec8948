"""Alembic migrations, applied in order at every start. Never edit one that was released."""
