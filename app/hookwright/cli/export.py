from pathlib import Path
from typing import Annotated

import typer

from hookwright.cli.inputs import Name, load_documents
from hookwright.cli.output import say
from hookwright.errors import HookwrightError
from hookwright.spec.archive import pack
from hookwright.spec.layouts import Layout, lay_out


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files, folders or zips.")],
    to: Annotated[Path, typer.Option(help="A new folder, or a new file that ends in .zip.")],
    layout: Annotated[
        Layout, typer.Option(help="folder keeps every file as it is; recipe is Microsoft's layout.")
    ] = "folder",
    name: Name = None,
) -> None:
    """Collect hook files into a folder or a zip."""
    files = lay_out(load_documents(paths, name), layout)
    if to.is_file() or (to.is_dir() and any(to.iterdir())):
        raise HookwrightError(f"{to} already exists. Choose a new name.")
    if to.suffix.lower() == ".zip":
        to.write_bytes(pack(files))
    else:
        for path, text in files.items():
            (to / path).parent.mkdir(parents=True, exist_ok=True)
            (to / path).write_bytes(text.encode())
    say(f"Wrote {len(files)} files to {to}.")
