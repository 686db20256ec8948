"""Runs a review's suite, and finds the verdicts that its change would alter."""

from typing import Any, Unpack

from hookwright.errors import HookwrightError
from hookwright.jobs.runs import Events, JobOptions, compare_revisions, run_suites
from hookwright.rollouts import reviews
from hookwright.workspace import revisions
from hookwright.workspace.database import Database

_MOST_KEPT = 200


def check_review(database: Database, review_id: int, **options: Unpack[JobOptions]) -> None:
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        set_id, base, verdicts = review.deploy.set_id, review.base_revision, review.verdicts
        after = revisions.get(db, set_id, review.deploy.revision).files
        before = revisions.get(db, set_id, base).files if base else {}
    checks = _outcome(run_suites(after, verdicts=verdicts, steps=False, **options), "failures")
    checks["comparison"] = _outcome(compare_revisions(before, after, **options), "changes")
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        if review.verdicts == verdicts:
            review.checks = checks
        db.commit()


def _outcome(events: Events, telling: str) -> dict[str, Any]:
    """The summary, with the first cases that have something to tell."""
    cases: list[dict[str, Any]] = []
    try:
        for event in events:
            if event["kind"] == "summary":
                return event | {"cases": cases}
            if event["kind"] == "case" and event[telling] and len(cases) < _MOST_KEPT:
                cases.append(event | {"steps": None})
    except HookwrightError as error:
        return {"error": str(error), "cases": []}
    return {"error": "The run was cancelled. Run it again.", "cases": []}
