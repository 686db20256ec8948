"""The guard builder's form, its edit, and the box that shows a command's effect."""

from typing import Annotated, Any

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from hookwright.effects import classify_call
from hookwright.effects.guard import Guard
from hookwright.effects.shipped import GUARD_MODULE, state_of
from hookwright.errors import HookwrightError
from hookwright.spec.events import EVENTS_BY_NAME, PRE_TOOL_USE
from hookwright.starters.guard_form import is_project_value, settings_from
from hookwright.web import guard_editing
from hookwright.web.access import Viewer
from hookwright.web.draft_view import edit_response
from hookwright.web.drafts import JsonDraft
from hookwright.web.pages.editing import EditRequest
from hookwright.web.rendering import fragment, templates

router = APIRouter(prefix="/workbench/guard")

_LONGEST_COMMAND = 4000

templates.globals.update(guard_settings_of=guard_editing.settings_of)


class GuardFormRequest(BaseModel):
    draft: JsonDraft
    hook: int


class TryCommandRequest(BaseModel):
    command: Annotated[str, Field(max_length=_LONGEST_COMMAND)]
    tool: Annotated[str, Field(max_length=100)]
    event: str
    values: dict[str, str]


@router.post("/form")
def guard_form(request: Request, _: Viewer, asked: GuardFormRequest) -> dict[str, str]:
    hook = asked.draft.require_hook(asked.hook)
    module = hook.modules.get(GUARD_MODULE)
    html = fragment(
        request,
        "workbench/guard_edit.html",
        inputs=guard_editing.inputs_of(hook),
        event=hook.event,
        index=asked.hook,
        has_other_classifier=module is None or state_of(GUARD_MODULE, module.text) != "current",
    )
    return {"html": html}


@router.post("/edit")
def edit_guard(request: Request, _: Viewer, edit: EditRequest) -> Response:
    draft = edit.draft
    for action in edit.actions:
        draft = guard_editing.edit_guard(draft, action.hook or 0, action.values)
    return edit_response(request, edit.draft, draft, notice="Updated the guard and its cases")


@router.post("/try")
def try_command(request: Request, _: Viewer, asked: TryCommandRequest) -> dict[str, str]:
    """Only reads the command. It runs this version's classifier, and none of the draft's code."""
    tool_input = dict.fromkeys(("command", "code"), asked.command)
    response = reason = problem = ""
    try:
        response, reason = _decide(asked, tool_input)
    except HookwrightError as error:
        problem = str(error)
    html = fragment(
        request,
        "workbench/guard_effect.html",
        impact=classify_call(asked.tool, tool_input).gravest if asked.command.strip() else None,
        response=response,
        reason=reason,
        problem=problem,
        has_windows=bool(asked.values.get("windows", "").strip()),
    )
    return {"html": html}


def _decide(asked: TryCommandRequest, tool_input: dict[str, str]) -> tuple[str, str]:
    event = EVENTS_BY_NAME.get(asked.event, PRE_TOOL_USE)
    settings: dict[str, Any] = settings_from(event, asked.values)
    if any(map(is_project_value, asked.values.values())):
        return "", "The response depends on an environment's values. Try it in the chat."
    # Someone who tries a freeze wants to see what it does while it is on.
    del settings["when"]
    return Guard(**settings).decide(asked.tool, tool_input)
