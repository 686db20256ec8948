"""Joins a Python script and the modules that it imports into one script that stands alone.

Where it changes nothing, each module's code is simply written in place of its import. Where it
would, such as when two files use one name, the modules are kept apart as text, and Python's own
import system loads them. Either way `split` gives the author's files back.
"""

import ast
import re
from collections.abc import Mapping
from functools import lru_cache

from hookwright.spec.python_files import PythonFile, can_share_namespace, read_python

Modules = Mapping[str, str]  # each one's text, by its name

_BEGIN = "# ---- {}.py begins ----"
_END = "# ---- {}.py ends ----"
_END_WITHOUT_NEWLINE = "# ---- {}.py ends, with no final newline ----"
_REPLACED = "# bundled above: "
_MARKER = re.compile(r"# ---- (\w+)\.py (begins|ends|ends, with no final newline) ----")

_LOADER_BEGINS = "# ---- bundled modules begin ----\n"
_LOADER_ENDS = "# ---- bundled modules end ----\n"
_LOADER = """\
import importlib.util as _importlib_util
import sys as _sys


class _BundledModules(dict):
    def find_spec(self, name, path, target=None):
        return _importlib_util.spec_from_loader(name, self) if name in self else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        exec(compile(self[module.__name__], module.__name__ + ".py", "exec"), vars(module))


_MODULES = _BundledModules()
_sys.meta_path.insert(0, _MODULES)
"""


def bundle(script: str, modules: Modules) -> str:
    return _bundle(script, tuple(sorted(modules.items()))) if modules else script


def split(text: str) -> tuple[str, dict[str, str]]:
    """The script and its modules. A text that they would not bundle back into is left whole."""
    script, modules = _split_apart(text) if _LOADER_BEGINS in text else _split_inlined(text)
    return (script, modules) if modules and bundle(script, modules) == text else (text, {})


def origin(text: str, line: int) -> tuple[str | None, int]:
    """The module, or None for the script itself, and the line in it."""
    origins = _origins(text)
    return origins[line - 1] if 0 < line <= len(origins) else (None, line)


@lru_cache(maxsize=64)
def _bundle(script: str, modules: tuple[tuple[str, str], ...]) -> str:
    main = read_python(script)
    files = {name: read_python(text) for name, text in modules}
    has_marker = any(_has_marker(file.text) for file in (main, *files.values()))
    if has_marker or not can_share_namespace(main, files):
        return _kept_apart(main, dict(modules))
    return "\n".join(_inlined(main, files, set()))


def _has_marker(text: str) -> bool:
    return _REPLACED in text or bool(_MARKER.search(text))


def _inlined(file: PythonFile, modules: Mapping[str, PythonFile], done: set[str]) -> list[str]:
    lines = file.text.split("\n")
    result: list[str] = []
    copied = 0
    for statement in file.imports:
        if statement.module not in modules:
            continue
        result += lines[copied : statement.first_line - 1]
        if statement.module not in done:
            done.add(statement.module)
            result += _framed(statement.module, _inlined(modules[statement.module], modules, done))
        copied = statement.last_line
        result += [_REPLACED + line for line in lines[statement.first_line - 1 : copied]]
    return result + lines[copied:]


def _framed(name: str, lines: list[str]) -> list[str]:
    if lines[-1]:
        return [_BEGIN.format(name), *lines, _END_WITHOUT_NEWLINE.format(name)]
    return [_BEGIN.format(name), *lines[:-1], _END.format(name)]


def _kept_apart(script: PythonFile, modules: Modules) -> str:
    lines = script.text.split("\n")
    head = "".join(f"{line}\n" for line in lines[: script.header_lines])
    texts = "".join(f'_MODULES["{name}"] = {_quoted(text)}\n' for name, text in modules.items())
    rest = "\n".join(lines[script.header_lines :])
    return f"{head}{_LOADER_BEGINS}{_LOADER}{texts}{_LOADER_ENDS}{rest}"


def _quoted(text: str) -> str:
    if "'''" not in text and "\0" not in text and not text.endswith(("'", "\\")):
        return f"r'''{text}'''"
    escaped = text.replace("\\", "\\\\").replace("'", "\\'").replace("\0", "\\x00")
    return f"'''{escaped}'''"


def _split_apart(text: str) -> tuple[str, dict[str, str]]:
    head, _, rest = text.partition(_LOADER_BEGINS + _LOADER)
    assignments, _, tail = rest.partition(_LOADER_ENDS)
    try:
        statements = ast.parse(assignments).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return text, {}
    modules = {}
    for statement in statements:
        match statement:
            case ast.Assign(
                targets=[ast.Subscript(slice=ast.Constant(value=str(name)))],
                value=ast.Constant(value=str(source)),
            ) if name.isidentifier():
                modules[name] = source
    return head + tail, modules


def _split_inlined(text: str) -> tuple[str, dict[str, str]]:
    files: dict[str | None, list[str]] = {None: []}
    for line, (module, _) in zip(text.split("\n"), _origins(text), strict=True):
        marker = _MARKER.fullmatch(line)
        if marker is None:
            files.setdefault(module, []).append(line.removeprefix(_REPLACED))
        elif marker[2] == "ends":
            files.setdefault(marker[1], []).append("")
    script = "\n".join(files.pop(None))
    return script, {str(name): "\n".join(lines) for name, lines in files.items()}


@lru_cache(maxsize=16)
def _origins(text: str) -> list[tuple[str | None, int]]:
    """One for each line. A line that bundling added counts as the author's next one."""
    origins: list[tuple[str | None, int]] = []
    open_files: list[str | None] = [None]
    lines_seen: dict[str | None, int] = {None: 0}
    is_in_loader = False
    for line in text.split("\n"):
        marker = None if is_in_loader else _MARKER.fullmatch(line)
        is_in_loader = is_in_loader or f"{line}\n" == _LOADER_BEGINS
        current = open_files[-1]
        origins.append((current, lines_seen[current] + 1))
        if is_in_loader:
            is_in_loader = f"{line}\n" != _LOADER_ENDS
        elif marker is None:
            lines_seen[current] += 1
        elif marker[2] == "begins":
            open_files.append(marker[1])
            lines_seen[marker[1]] = 0
        elif marker[1] == current:
            open_files.pop()
    return origins
