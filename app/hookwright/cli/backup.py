"""`hookwright backup`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from hookwright.cli.output import say
from hookwright.cli.serve import DataDir


def command(
    file: Annotated[Path, Argument(help="The file to create.")], data_dir: DataDir = None
) -> None:
    """Copy the server's database to one file. Safe while the server runs."""
    from hookwright.settings import load_settings
    from hookwright.workspace.backup import back_up

    rows = back_up(load_settings(data_dir=data_dir), file)
    say(f"Backed up to {file}. {summary(rows)}")


def summary(rows: dict[str, int]) -> str:
    return (
        f"Hook sets: {rows['hook_sets']:,}, revisions: {rows['revisions']:,}, "
        f"audit events: {rows['audit_events']:,}."
    )
