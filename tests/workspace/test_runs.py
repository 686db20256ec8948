import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookwright.errors import HookwrightError
from hookwright.workspace import leases, runs
from hookwright.workspace.tables import NotFoundError
from tests.databases import on_both_databases

pytestmark = on_both_databases


def test_only_the_owners_answer_reaches_a_waiting_run_and_only_once(db, author, colleague):
    run_id = runs.start(db, author).id
    runs.ask(db, run_id, 1)
    with pytest.raises(runs.NotWaitingError):
        runs.put_answer(db, colleague, run_id, 1, {"ok": False})
    assert runs.given_answer(db, run_id) is None
    runs.put_answer(db, author, run_id, 1, {"ok": True})
    with pytest.raises(runs.NotWaitingError):
        runs.put_answer(db, author, run_id, 1, {"ok": False})
    assert runs.given_answer(db, run_id) == {"ok": True}
    runs.ask(db, run_id, 2)
    with pytest.raises(runs.NotWaitingError):  # It is for the question before.
        runs.put_answer(db, author, run_id, 1, {"ok": True})
    runs.finish(db, run_id, {"outcome": "passed"})
    with pytest.raises(runs.NotWaitingError):
        runs.put_answer(db, author, run_id, 2, {"ok": True})
    assert runs.get(db, run_id).payload == {"outcome": "passed"}


def test_old_runs_go_unless_their_link_was_used(db, author, colleague, monkeypatch):
    monkeypatch.setattr(runs, "RUNS_PER_PERSON", 2)
    theirs, linked = runs.start(db, colleague).id, runs.keep(db, runs.start(db, author).id).id
    oldest, *recent = (runs.start(db, author).id for _ in range(3))
    assert all(runs.get(db, run_id) for run_id in (theirs, linked, *recent))
    with pytest.raises(NotFoundError):
        runs.get(db, oldest)


def test_one_of_many_contenders_gets_a_lease(database):
    def contend(holder):
        with database.session() as db:
            return leases.acquire(db, "target", str(holder), 60)

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(contend, range(16))) == 1


def test_an_expired_lease_passes_on_and_its_old_holder_cannot_touch_it(db):
    assert leases.acquire(db, "target", "crashed", -1)
    assert leases.acquire(db, "target", "next", 60)
    assert not leases.renew(db, "target", "crashed", 60)
    leases.release(db, "target", "crashed")
    assert not leases.acquire(db, "target", "third", 60)


def test_a_held_lease_outlasts_its_term(database, db):
    with leases.holding(database, ["target"], HookwrightError(), seconds=1.2) as lost:
        time.sleep(1.3)
        assert not leases.acquire(db, "target", "other", 60)
        assert not lost.is_set()
    assert leases.acquire(db, "target", "other", 60)


def test_one_persons_runs_are_limited_without_limiting_others(database, author, colleague):
    with leases.run_slot(database, author, 2), leases.run_slot(database, author, 2):
        with pytest.raises(leases.TooManyRunsError), leases.run_slot(database, author, 2):
            pass
        with leases.run_slot(database, colleague, 2):
            pass
