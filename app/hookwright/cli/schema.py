from hookwright.cli.output import show_json


def command() -> None:
    """Print the JSON Schema of hook files, for editors."""
    from hookwright.spec.schema import json_schema

    show_json(json_schema())
