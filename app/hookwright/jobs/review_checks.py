"""Runs a review's checks, and stores their results with it."""

from typing import Any, Unpack

from hookwright.checks.review import StoredCoverage
from hookwright.errors import HookwrightError
from hookwright.jobs import tasks
from hookwright.jobs.runs import JobOptions, run_job
from hookwright.rollouts import reviews
from hookwright.workspace import revisions
from hookwright.workspace.database import Database

# A person's verdict clears the checks but cannot change coverage, which is their slowest part.
_coverage_by_deploy: dict[str, StoredCoverage] = {}
_MOST_REMEMBERED = 50


def check_review(database: Database, review_id: int, **options: Unpack[JobOptions]) -> None:
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        set_id, base, verdicts = review.deploy.set_id, review.base_revision, review.verdicts
        deploy_id, is_after_verdict = review.deploy_id, review.checks is None
        after = revisions.get(db, set_id, review.deploy.revision).hook_set().files
        before = revisions.get(db, set_id, base).hook_set().files if base else {}
    checks: dict[str, Any]
    known_coverage = _coverage_by_deploy.get(deploy_id) if is_after_verdict else None
    try:
        (summary,) = run_job(tasks.review, options, before, after, verdicts, known_coverage)
        _remember(deploy_id, summary["report"]["coverage"])
        checks = dict(summary["report"])
    except HookwrightError as error:
        checks = {"error": str(error), "cases": []}
    with database.session() as db:
        review = reviews.locked(db, review_id, "open")
        # A verdict that was given meanwhile makes these results out of date.
        if review.verdicts == verdicts:
            review.checks = checks
        db.commit()


def _remember(deploy_id: str, coverage: StoredCoverage) -> None:
    if len(_coverage_by_deploy) >= _MOST_REMEMBERED:
        _coverage_by_deploy.clear()
    _coverage_by_deploy[deploy_id] = coverage
