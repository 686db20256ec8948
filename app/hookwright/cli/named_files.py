"""A broken file that was met in a folder is a finding. One that was named is bad input."""

from pathlib import Path

from hookwright.spec.dialects import InventedSchemaError
from hookwright.spec.hook_set import HookSet


def require_named_files_readable(paths: list[Path], hook_sets: list[HookSet]) -> None:
    named = {path.resolve() for path in paths}
    for hook_set in hook_sets:
        for error in hook_set.errors:
            # An invented schema was read well enough to say what is wrong with it.
            if Path(error.path).resolve() in named and not isinstance(error, InventedSchemaError):
                raise error
