from pathlib import Path
from typing import Annotated

import typer

from hookwright.cli.output import say, show
from hookwright.cli.targets import refuse
from hookwright.errors import HookwrightError
from hookwright.spec.disk import read_text


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the files go.")],
    target: Annotated[str, typer.Option(help="An agent's endpoint.")],
    force: Annotated[bool, typer.Option("--force", help="Overwrite files that differ.")] = False,
) -> None:
    """Save an agent's hooks, of both levels, as YAML v2."""
    from hookwright.agent_api.client import Client
    from hookwright.deploy.drift import survey, unmanaged
    from hookwright.deploy.pull import pulled_files

    with Client() as client:
        (snapshot,) = survey(client, [target])
    if snapshot.error:
        raise HookwrightError(snapshot.error)
    pulled = pulled_files(snapshot, unmanaged(snapshot, ()))
    files = {folder / name: text for name, text in pulled.items()}
    differing = [path for path, text in files.items() if path.exists() and read_text(path) != text]
    refuse([f"{path} differs. Add --force to overwrite it." for path in differing if not force])
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        show(str(path))
    if not files:
        say("The agent has no hooks, other than the system's.")
