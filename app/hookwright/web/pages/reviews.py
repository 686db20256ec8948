"""The list of reviews, and one review."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from hookwright.jobs.review_checks import check_review
from hookwright.rollouts import deploys, gate, reviews
from hookwright.rollouts.choices import plan_again_path
from hookwright.rollouts.summary import plan_summary
from hookwright.web.access import AppDatabase, AppSettings, Author, Db, Runner, Viewer
from hookwright.web.model import AppModel
from hookwright.web.parameters import OptionalNumber
from hookwright.web.rendering import redirect, render
from hookwright.workspace import revisions
from hookwright.workspace.diffs import file_diffs

router = APIRouter(prefix="/reviews")

Text = Annotated[str, Form()]


@router.get("")
def reviews_page(request: Request, _: Viewer, db: Db, before: OptionalNumber = None) -> Response:
    return render(request, "deploy/reviews.html", page=reviews.listed(db, before))


@router.get("/{review_id}")
def review_page(request: Request, _: Viewer, db: Db, review_id: int) -> Response:
    deploy = deploys.get(db, reviews.get(db, review_id).deploy_id)
    review = reviews.get(db, review_id)
    before, after = (
        revisions.get(db, deploy.set_id, number).files if number else {}
        for number in (review.base_revision, deploy.revision)
    )
    return render(
        request,
        "deploy/review.html",
        review=review,
        deploy=deploy,
        diffs=file_diffs(before, after),
        summary=plan_summary(deploy),
        obstacles=gate.obstacles(db, deploy),
        plan_again=plan_again_path(deploy, at_latest=review.is_void),
    )


@router.post("/{review_id}/checks")
def run_review_checks(
    request: Request,
    _: Runner,
    database: AppDatabase,
    settings: AppSettings,
    model: AppModel,
    review_id: int,
) -> Response:
    check_review(database, review_id, model=model, unconfined=settings.unconfined)
    return redirect(request, f"/reviews/{review_id}")


@router.post("/{review_id}/verdicts")
def judge(
    request: Request,
    user: Author,
    db: Db,
    review_id: int,
    key: Text,
    ok: Annotated[bool, Form()],
    reason: Text = "",
) -> Response:
    reviews.judge(db, user, review_id, key, ok, reason)
    return redirect(request, f"/reviews/{review_id}")


@router.post("/{review_id}")
def respond(
    request: Request,
    user: Author,
    db: Db,
    review_id: int,
    response: Annotated[reviews.Response, Form()],
    text: Text = "",
) -> Response:
    reviews.RESPONSES[response](db, user, review_id, text)
    return redirect(request, f"/reviews/{review_id}")
