"""`hookwright export`: hook files collected into a new folder or zip."""

import os
from pathlib import Path
from typing import Annotated

import typer

from hookwright.cli.inputs import Env, Name, for_one_environment, load_documents
from hookwright.cli.output import say
from hookwright.errors import HookwrightError
from hookwright.spec.archive import pack
from hookwright.spec.disk import is_zip
from hookwright.spec.layouts import Layout, lay_out
from hookwright.spec.writing import write_bytes, write_new_folder


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files, folders or zips.")],
    to: Annotated[Path, typer.Option(help="A new folder, or a new file that ends in .zip.")],
    layout: Annotated[
        Layout, typer.Option(help="folder keeps every file as it is; recipe is Microsoft's layout.")
    ] = "folder",
    name: Name = None,
    env: Env = None,
) -> None:
    """Collect hook files into a folder or a zip."""
    hook_set = load_documents(paths, name)
    if layout == "recipe":
        files = lay_out(for_one_environment(hook_set, env), layout)
    elif env is None:
        files = _relative_to_given(paths, lay_out(hook_set, layout))
    else:
        raise HookwrightError("--env goes with --layout recipe. A folder keeps its placeholders.")
    if to.is_file() or (to.is_dir() and any(to.iterdir())):
        raise HookwrightError(f"{to} already exists. Choose a new name.")
    if to.suffix.lower() == ".zip":
        write_bytes(to, pack(files))
    else:
        write_new_folder(to, files)
    say(f"Wrote {len(files)} {'file' if len(files) == 1 else 'files'} to {to}.")


def _relative_to_given(paths: list[Path], files: dict[str, bytes]) -> dict[str, bytes]:
    """Each file keeps its whole path below the folder or zip that was named."""
    folders = [path if path.is_dir() or is_zip(path) else path.parent for path in paths]
    top = os.path.commonpath([os.path.abspath(folder) for folder in folders])
    return {Path(os.path.relpath(path, top)).as_posix(): data for path, data in files.items()}
