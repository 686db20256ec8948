"""The OpenAPI document, and a reference page rendered from it."""

from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import iter_route_contexts
from markdown_it import MarkdownIt
from markupsafe import Markup

from hookwright.web.access import Viewer, required_role
from hookwright.web.rendering import render

router = APIRouter(prefix="/api")


@router.get("/openapi.json")
def openapi(request: Request, _: Viewer) -> dict[str, Any]:
    schema: dict[str, Any] = request.app.openapi()
    for route in iter_route_contexts(request.app.routes):
        if getattr(route, "include_in_schema", False):
            for method in route.methods or ():
                operation = schema["paths"][route.path_format][method.lower()]
                operation["x-role"] = required_role(route)
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return schema | {"security": [{"token": []}]}


@router.get("/docs")
def docs_page(request: Request, user: Viewer) -> Response:
    schema = openapi(request, user)
    operations = [
        {"method": method.upper(), "path": path, "tag": operation.get("tags", ["Other"])[0]}
        | operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
    ]
    markdown = MarkdownIt("commonmark", {"html": False})
    return render(
        request,
        "api_docs.html",
        operations=operations,
        schemas=schema["components"]["schemas"],
        prose=lambda text: Markup(markdown.renderInline(text)),
    )
