import pytest
from sqlalchemy import event
from sqlalchemy.exc import OperationalError

from hookwright.workspace import leases


def test_a_run_that_ended_while_the_database_was_down_frees_its_slot(server):
    def fail(*_):
        raise OperationalError("", None, Exception("The database is down."))

    with leases.run_slot(server.database, server.user(), limit=1):
        event.listen(server.database.engine, "before_cursor_execute", fail)
    event.remove(server.database.engine, "before_cursor_execute", fail)
    with (
        leases.run_slot(server.database, server.user(), limit=1),
        pytest.raises(leases.TooManyRunsError),
        leases.run_slot(server.database, server.user(), limit=1),
    ):
        pass
