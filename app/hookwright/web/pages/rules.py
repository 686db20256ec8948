"""A lint rule's page, which findings in the workbench link to."""

from fastapi import APIRouter, Request, Response
from markdown_it import MarkdownIt
from markupsafe import Markup

from hookwright.lint import RULES
from hookwright.web.access import Viewer
from hookwright.web.rendering import render
from hookwright.workspace.tables import NotFoundError

router = APIRouter()


@router.get("/rules/{name}")
def rule_page(request: Request, name: str, _: Viewer) -> Response:
    if name not in RULES:
        raise NotFoundError("No lint rule has this name.")
    page = MarkdownIt("commonmark", {"html": False}).enable("table").render(RULES[name].page())
    return render(request, "rule.html", rule=RULES[name], page=Markup(page))
