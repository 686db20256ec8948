"""A hook set's revisions: comparing them, and restoring one."""

from fastapi import APIRouter, Request, Response

from hookwright.web.access import Author, Db, Viewer
from hookwright.web.parameters import OptionalNumber
from hookwright.web.rendering import redirect, render
from hookwright.workspace import hook_sets, revisions
from hookwright.workspace.diffs import file_diffs

router = APIRouter()


@router.get("/sets/{set_id}/history")
def history_page(
    request: Request,
    _: Viewer,
    db: Db,
    set_id: str,
    revision: OptionalNumber = None,
    against: OptionalNumber = None,
    before: OptionalNumber = None,
) -> Response:
    hook_set = hook_sets.get(db, set_id, even_deleted=True)
    page = revisions.history(db, set_id, before)
    shown = revisions.get(db, set_id, revision or (page.rows[0].number if page.rows else 1))
    against = against or shown.number - 1
    return render(
        request,
        "history.html",
        hook_set=hook_set,
        page=page,
        shown=shown,
        against=against,
        diffs=file_diffs(revisions.get(db, set_id, against).files if against else {}, shown.files),
    )


@router.post("/sets/{set_id}/history/{number}/restore")
def restore(request: Request, user: Author, db: Db, set_id: str, number: int) -> Response:
    hook_sets.restore(db, user, set_id, number)
    return redirect(request, f"/sets/{set_id}/history")
