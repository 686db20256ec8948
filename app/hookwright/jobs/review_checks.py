"""Runs a review's checks, and stores their results with it."""

from typing import Any, Unpack

from hookwright.errors import HookwrightError
from hookwright.jobs import tasks
from hookwright.jobs.runs import JobOptions, run_job
from hookwright.rollouts import reviews
from hookwright.workspace import revisions
from hookwright.workspace.database import Database


def check_review(database: Database, review_id: int, **options: Unpack[JobOptions]) -> None:
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        set_id, base, verdicts = review.deploy.set_id, review.base_revision, review.verdicts
        after = revisions.get(db, set_id, review.deploy.revision).hook_set().files
        before = revisions.get(db, set_id, base).hook_set().files if base else {}
    checks: dict[str, Any]
    try:
        (summary,) = run_job(tasks.review, options, before, after, verdicts)
        checks = dict(summary["report"])
    except HookwrightError as error:
        checks = {"error": str(error), "cases": []}
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        # A verdict that was given meanwhile makes these results out of date.
        if review.verdicts == verdicts:
            review.checks = checks
        db.commit()
