"""`hookwright schema`: JSON Schemas for editors."""

from typing import Annotated

import typer

from hookwright.cli.output import show_json


def command(
    project: Annotated[
        bool, typer.Option("--project", help="Print the schema of hookwright.yaml instead.")
    ] = False,
) -> None:
    """Print the JSON Schema of hook files, for editors."""
    from hookwright.spec.schema import json_schema, project_schema

    show_json(project_schema() if project else json_schema())
