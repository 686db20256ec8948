"""Points a crashed script's messages at the files that its author wrote."""

import re

from hookwright.spec.document import Hook

# The sandbox names its copy of the script `script`. A module that is kept apart goes by its name.
_PYTHON_FRAME = re.compile(
    r'File "(?:(?:[^"\n]*[/\\])?script|(?P<module>\w+)\.py)", line (?P<line>[0-9]{1,9})'
)
_BASH_MESSAGE = re.compile(r"^\S*/script: line (?P<line>[0-9]{1,9}):", re.MULTILINE)


def in_authors_files(hook: Hook, stderr: str) -> tuple[str, str | None]:
    """The same text with the author's paths and lines, and where a Python traceback ends."""
    places = []

    def replacement(found: re.Match[str]) -> str:
        line, module = int(found["line"]), found.groupdict().get("module")
        if module is None:
            path, position = hook.locate_line(line)
        elif module in hook.modules:
            path, position = hook.locate_own_line(line, module_name=module)
        else:
            return found[0]
        if hook.language == "python":
            places.append(f"{path}:{position.line}")
            return f'File "{path}", line {position.line}'
        return f"{path}: line {position.line}:"

    pattern = _PYTHON_FRAME if hook.language == "python" else _BASH_MESSAGE
    rewritten = pattern.sub(replacement, stderr)
    return rewritten, places[-1] if places else None
