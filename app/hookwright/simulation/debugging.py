"""What a script was given in one run, as files for running it again in an editor."""

import json
import os
import posixpath
import shlex
from dataclasses import dataclass

from hookwright.errors import HookwrightError
from hookwright.spec import bundles
from hookwright.spec.document import Hook

INPUT_FILE = "input.json"
TRANSCRIPT_FILE = "transcript.json"
_SCRIPT_FILES = {"python": "hook.py", "bash": "hook.sh"}


@dataclass(frozen=True)
class DebugKit:
    files: dict[str, str]  # by their names within the folder
    command: str


def debug_kit(
    hook: Hook, stdin: str, transcript: str, folder: str = "", *, is_on_disk: bool = False
) -> DebugKit:
    """For files that will lie in `folder`. With `is_on_disk`, the author's own file can be run."""
    files = {
        INPUT_FILE: _naming_transcript(stdin, posixpath.join(folder, TRANSCRIPT_FILE)),
        TRANSCRIPT_FILE: transcript,
    }
    script = _own_file(hook) if is_on_disk else None
    if script is None:
        name = _SCRIPT_FILES[hook.language]
        files |= _script_files(hook, name)
        script = posixpath.join(folder, name)
    program = "python" if os.name == "nt" and is_on_disk else "python3"
    program = program if hook.language == "python" else "bash"
    input_path = posixpath.join(folder, INPUT_FILE)
    return DebugKit(files, f"{program} {_quoted(script)} < {_quoted(input_path)}")


def _naming_transcript(stdin: str, path: str) -> str:
    """The one change: the sandbox's transcript file is gone, so the input names our copy."""
    try:
        context = json.loads(stdin)
    except (ValueError, RecursionError):
        context = None
    if not isinstance(context, dict):
        raise HookwrightError("This step's input is not whole. Run `hookwright debug` on a case.")
    if "execution_summary" in context:
        context["execution_summary"] = path
    return json.dumps(context, ensure_ascii=False)


def _own_file(hook: Hook) -> str | None:
    """The script's side file, unless values must be put in before it can run."""
    path = hook.document.side_files.get(hook.text_path)
    is_runnable = path and os.path.isfile(path) and not hook.document.value_uses
    return path if is_runnable else None


def _script_files(hook: Hook, name: str) -> dict[str, str]:
    """A bundled script is taken apart again, so that its lines are the author's."""
    script, modules = bundles.split(hook.text)
    files = {f"{module}.py": text for module, text in modules.items()}
    return {name: hook.text} if name in files else files | {name: script}


def _quoted(path: str) -> str:
    return f'"{path}"' if os.name == "nt" else shlex.quote(path)
