"""`hookwright restore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from hookwright.cli.backup import summary
from hookwright.cli.output import say
from hookwright.cli.serve import DataDir


def command(
    file: Annotated[Path, Argument(help="A file made by `backup`.")], data_dir: DataDir = None
) -> None:
    """Fill an empty database, SQLite or PostgreSQL, from a backup."""
    from hookwright.settings import load_settings
    from hookwright.workspace.backup import restore

    rows = restore(load_settings(data_dir=data_dir), file)
    say(f"Restored {file}. {summary(rows)}")
    say("Sessions and API tokens are not part of a backup. Sign in again.")
