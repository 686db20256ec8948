"""What the commands share in reading the user's files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from hookwright.cli.output import say
from hookwright.errors import HookwrightError
from hookwright.spec import disk
from hookwright.spec.hook_set import HookSet
from hookwright.spec.tree import ReadError

Name = Annotated[str | None, typer.Option(help="Names a `hooks:` fragment, which has no name.")]
Unconfined = Annotated[
    bool,
    typer.Option("--unconfined", help="Run scripts without the sandbox. For your own files only."),
]


def load_documents(paths: Sequence[Path], name: str | None = None) -> HookSet:
    """Every file must be readable and some must hold hooks. `name` goes to the one fragment."""
    hook_set = disk.load(paths).require_readable()
    if not hook_set.documents:
        raise HookwrightError(f"No hook file was found in {', '.join(map(str, paths))}.")
    if name is not None:
        unnamed = [document for document in hook_set.documents if not document.named]
        if len(unnamed) != 1:
            raise HookwrightError(
                f"--name names one `hooks:` fragment, and {len(unnamed)} were given."
            )
        unnamed[0].name, unnamed[0].named = name, True
    return hook_set


def say_unread(errors: Sequence[ReadError]) -> None:
    for error in errors:
        say(f"Left out {error}")
