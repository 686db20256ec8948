"""Opening and saving a hook set in the workbench."""

from dataclasses import asdict
from typing import Any, Literal

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel

from hookwright.builder import blanks
from hookwright.builder.draft import Draft
from hookwright.builder.example import example
from hookwright.identity.roles import User
from hookwright.rollouts import live_threads
from hookwright.spec.tools import KNOWN_TOOLS
from hookwright.starters import STARTERS
from hookwright.web.access import Author, Db, Viewer
from hookwright.web.model import AppModel
from hookwright.web.rendering import fragment, render
from hookwright.workspace import hook_sets, revisions
from hookwright.workspace.diffs import file_diffs
from hookwright.workspace.hook_sets import ConflictError, SavedHookSet
from hookwright.workspace.revisions import Revision

router = APIRouter()


class SaveRequest(BaseModel):
    id: str | None
    base: int
    name: str
    renamed: bool
    files: dict[str, str]


@router.get("/")
def new_hook_set(
    request: Request,
    user: Viewer,
    db: Db,
    model: AppModel,
    start: Literal["example", "empty"] = "example",
) -> Response:
    files = example().files if start == "example" else {}
    saved = {"id": None, "revision": 0, "is_latest": True, "name": "My hooks", "files": files}
    return _page(request, db, _key(user, start), saved, has_model=model is not None)


@router.get("/sets/{set_id}")
@router.get("/sets/{set_id}/revisions/{number}")
def saved_hook_set(
    request: Request,
    user: Viewer,
    db: Db,
    model: AppModel,
    set_id: str,
    number: int | None = None,
) -> Response:
    hook_set = hook_sets.get(db, set_id)
    revision = revisions.get(db, set_id, hook_set.revision if number is None else number)
    key = _key(user, set_id if number is None else f"{set_id}/{number}")
    return _page(request, db, key, _saved(hook_set, revision), has_model=model is not None)


@router.post("/workbench/save")
def save(request: Request, user: Author, db: Db, saving: SaveRequest) -> dict[str, Any]:
    if saving.id is None:
        hook_set = hook_sets.create(db, user, saving.name, saving.files)
        revision = hook_sets.latest(db, hook_set)
    else:
        if saving.renamed:
            hook_sets.describe(db, user, saving.id, name=saving.name)
        try:
            revision = hook_sets.save(db, user, saving.id, saving.base, saving.files)
        except ConflictError as conflict:
            return {"conflict": _conflict(request, conflict)}
        hook_set = hook_sets.get(db, saving.id)
    return {"key": _key(user, hook_set.id), "saved": _saved(hook_set, revision)}


def _page(
    request: Request, db: Db, key: str, saved: dict[str, Any], *, has_model: bool
) -> Response:
    draft = asdict(Draft(saved["files"]).opening(""))
    state = {"name": saved["name"], "saved": saved, "draft": draft, "typed": []}
    return render(
        request,
        "workbench/page.html",
        start={"key": key, "state": state},
        starters=STARTERS.values(),
        blanks=blanks.KINDS,
        tools=KNOWN_TOOLS,
        has_model=has_model,
        live_targets=live_threads.allowing(db),
    )


def _key(user: User, what: str) -> str:
    """Where the browser keeps this draft, apart from those of others who use that browser."""
    return f"draft/{user.id}/{what}"


def _saved(hook_set: SavedHookSet, revision: Revision) -> dict[str, Any]:
    return {
        "id": hook_set.id,
        "revision": revision.number,
        "is_latest": revision.number == hook_set.revision,
        "name": hook_set.name,
        "files": revision.files,
    }


def _conflict(request: Request, conflict: ConflictError) -> dict[str, Any]:
    diffs = file_diffs(conflict.theirs.files, conflict.merged)
    html = fragment(request, "workbench/conflict.html", message=str(conflict), diffs=diffs)
    return {"html": html, "revision": conflict.theirs.number, "files": conflict.merged}
