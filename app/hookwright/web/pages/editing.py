"""Edits to the unsaved draft. The browser holds it, so nothing here is stored."""

import re
from functools import reduce
from typing import Annotated

from fastapi import APIRouter, File, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field

from hookwright.builder import actions, importing
from hookwright.builder.actions import Action
from hookwright.builder.draft import Draft
from hookwright.builder.example import example
from hookwright.errors import HookwrightError
from hookwright.spec.archive import pack
from hookwright.spec.layouts import Layout, lay_out
from hookwright.web.access import Viewer
from hookwright.web.draft_view import view
from hookwright.web.drafts import FormDraft, JsonDraft, within_limits
from hookwright.web.rendering import render
from hookwright.workspace.diffs import file_diffs

router = APIRouter(prefix="/workbench")

# Text copied from a chat or a README often brings its Markdown fence along.
_FENCE = re.compile(r"\A\s*```\w*\s*?\n|^```\s*\Z", re.MULTILINE)


class EditRequest(BaseModel):
    draft: JsonDraft
    actions: list[Action] = Field(max_length=50)
    thorough: bool = False


class Export(BaseModel):
    draft: JsonDraft
    layout: Layout


@router.post("/edit")
def edit(request: Request, _: Viewer, edit: EditRequest) -> Response:
    draft = reduce(actions.apply, edit.actions, edit.draft)
    return view(request, draft, thorough=edit.thorough)


@router.post("/fix")
def preview_fix(
    request: Request,
    _: Viewer,
    draft: FormDraft,
    file: Annotated[str, Form()],
    key: Annotated[str, Form()],
) -> Response:
    diffs = file_diffs(draft.files, draft.files | {file: actions.fixed_text(draft, file, key)})
    action = {"op": "fix", "file": file, "value": key}
    return render(request, "workbench/fix.html", diffs=diffs, action=action)


@router.post("/import")
def import_files(
    request: Request,
    _: Viewer,
    draft: FormDraft,
    uploads: Annotated[list[UploadFile], File(default_factory=list)],
    text: Annotated[str, Form()] = "",
    replace: Annotated[bool, Form()] = False,
) -> Response:
    given = [(upload.filename, upload.file.read()) for upload in uploads if upload.filename]
    given += [(importing.PASTED, _FENCE.sub("", text).encode())] if text.strip() else []
    if len(dict(given)) < len(given):
        raise HookwrightError("Two of the files have one name. Put them in a zip instead.")
    # The untouched example has the tutorial's agent name, and would only be in the way.
    replace = replace or draft.files == example().files
    draft, report = importing.add(Draft({}) if replace else draft, importing.gather(dict(given)))
    return view(request, within_limits(draft), notice=report)


@router.post("/export")
def export(_: Viewer, export: Export) -> Response:
    return Response(
        pack(lay_out(export.draft.hook_set, export.layout)), media_type="application/zip"
    )
