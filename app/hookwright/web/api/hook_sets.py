"""The API for hook sets and their revisions."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from hookwright.web.access import Author, Db, Viewer
from hookwright.web.parameters import Number
from hookwright.workspace import hook_sets, library, revisions
from hookwright.workspace.files import Files
from hookwright.workspace.tables import PAGE_SIZE

router = APIRouter(prefix="/sets", tags=["Hook sets"])

FileTexts = Annotated[
    Files, Field(description="Each file's text, line endings and all, by its relative path.")
]


class NewHookSet(BaseModel, extra="forbid"):
    name: str
    files: FileTexts
    tags: list[str] = []


class HookSetDetails(BaseModel, extra="forbid"):
    name: str | None = None
    tags: list[str] | None = None


class NewRevision(BaseModel, extra="forbid"):
    base: int = Field(description="The revision that you started from.")
    files: FileTexts
    message: str = ""


class PersonResponse(BaseModel, from_attributes=True):
    id: int
    name: str


class HookSetResponse(BaseModel, from_attributes=True):
    id: str
    name: str
    owner: PersonResponse
    tags: list[str]
    revision: int = Field(description="The number of the latest revision.")
    deleted: bool
    updated_at: datetime


class HookSetWithFiles(HookSetResponse):
    files: FileTexts


class HookSets(BaseModel):
    items: list[HookSetResponse]
    next: str | None = Field(description="Send as `after` for the next page.")


class RevisionResponse(BaseModel, from_attributes=True):
    number: int
    author: PersonResponse
    created_at: datetime
    message: str
    digest: str = Field(description="Equal for equal content.")
    changed: list[str] = Field(description="Paths that differ from the revision before.")


class RevisionWithFiles(RevisionResponse):
    files: FileTexts


class Revisions(BaseModel):
    items: list[RevisionResponse]
    next: int | None = Field(description="Send as `before` for the next page.")


@router.get("")
def search_hook_sets(
    _: Viewer,
    db: Db,
    q: Annotated[str, Query(description="Words in the name, tags or file names.")] = "",
    tag: str = "",
    owner: Number | None = None,
    deleted: bool = False,
    after: str = "",
    limit: Annotated[int, Query(ge=1, le=200)] = PAGE_SIZE,
) -> HookSets:
    page = library.search(db, q, tag=tag, owner_id=owner, deleted=deleted, after=after, size=limit)
    items = [HookSetResponse.model_validate(row) for row in page.rows]
    return HookSets(items=items, next=library.next_cursor(page))


@router.post("", status_code=201)
def create_hook_set(user: Author, db: Db, new: NewHookSet) -> HookSetResponse:
    return HookSetResponse.model_validate(hook_sets.create(db, user, new.name, new.files, new.tags))


@router.get("/{set_id}")
def get_hook_set(_: Viewer, db: Db, set_id: str) -> HookSetWithFiles:
    found = hook_sets.get(db, set_id)
    files = hook_sets.latest(db, found).files
    return HookSetWithFiles(**dict(HookSetResponse.model_validate(found)), files=files)


@router.patch("/{set_id}")
def rename_or_tag_hook_set(
    user: Author, db: Db, set_id: str, details: HookSetDetails
) -> HookSetResponse:
    return HookSetResponse.model_validate(
        hook_sets.describe(db, user, set_id, details.name, details.tags)
    )


@router.delete("/{set_id}")
def delete_hook_set(user: Author, db: Db, set_id: str) -> HookSetResponse:
    """Its revisions are kept, and it can be undeleted."""
    return HookSetResponse.model_validate(hook_sets.delete(db, user, set_id))


@router.post("/{set_id}/undelete")
def undelete_hook_set(user: Author, db: Db, set_id: str) -> HookSetResponse:
    return HookSetResponse.model_validate(hook_sets.undelete(db, user, set_id))


@router.post("/{set_id}/duplicate", status_code=201)
def duplicate_hook_set(user: Author, db: Db, set_id: str) -> HookSetResponse:
    return HookSetResponse.model_validate(hook_sets.duplicate(db, user, set_id))


@router.get("/{set_id}/revisions")
def list_revisions(_: Viewer, db: Db, set_id: str, before: Number | None = None) -> Revisions:
    page = revisions.history(db, hook_sets.get(db, set_id, even_deleted=True).id, before)
    items = [RevisionResponse.model_validate(row) for row in page.rows]
    return Revisions(items=items, next=items[-1].number if page.more else None)


@router.post("/{set_id}/revisions", status_code=201)
def save_revision(user: Author, db: Db, set_id: str, edit: NewRevision) -> RevisionWithFiles:
    """Send every file; one left out is removed. What others saved since `base` is merged in,
    within a file too. If they changed the same thing, the answer is 409, nothing is saved, and the
    error's `details` hold their `revision`, their `files` and the clashing `paths`."""
    saved = hook_sets.save(db, user, set_id, edit.base, edit.files, edit.message)
    return RevisionWithFiles.model_validate(saved)


@router.get("/{set_id}/revisions/{number}")
def get_revision(_: Viewer, db: Db, set_id: str, number: int) -> RevisionWithFiles:
    return RevisionWithFiles.model_validate(revisions.get(db, set_id, number))


@router.post("/{set_id}/revisions/{number}/restore", status_code=201)
def restore_revision(user: Author, db: Db, set_id: str, number: int) -> RevisionWithFiles:
    """Saves that revision's content as a new revision."""
    return RevisionWithFiles.model_validate(hook_sets.restore(db, user, set_id, number))
