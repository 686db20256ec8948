"""Compiles a script, and the regular expressions in it, once for all of its runs.

None of the script runs here and no input is read, so nothing passes from one run to another.
"""

import _imp
import _sre  # type: ignore[import-not-found]
import marshal
import re
from collections.abc import Iterator
from types import CodeType

TYPE_CHECKING = False  # importing `typing` would slow every fork
if TYPE_CHECKING:
    from typing import Any

_MOST_BYTES = 2 * 1024 * 1024
_MOST_PATTERNS = 300
_LOOKS_LIKE_A_PATTERN = r"[\\\[|^$*+?]"
_FLAG_NAMES = ("I", "IGNORECASE", "M", "MULTILINE", "S", "DOTALL")


def make(path: str) -> bytes:
    """Empty if compiling gives an error or a warning, since each run must print it."""
    import warnings

    try:
        with open(path, "rb") as file, warnings.catch_warnings(action="error"):
            code = compile(file.read(), path, "exec", dont_inherit=True)
            packed = marshal.dumps((code, _compiled_patterns(code)))
    except Exception:
        return b""
    return packed if len(packed) <= _MOST_BYTES else b""


def load(packed_path: str, path: str) -> CodeType | None:
    """The code of the script at `path`, if it was compiled. `re` then finds its patterns ready."""
    with open(packed_path, "rb") as file:
        packed = file.read()
    if not packed:
        return None
    loaded: tuple[CodeType, dict[tuple[object, int], bytes]] = marshal.loads(packed)
    code, patterns = loaded
    # Another worker may have compiled it, in a folder of its own.
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    compiler = re._compiler  # type: ignore[attr-defined]
    compile_anew = compiler.compile

    def compile_pattern(pattern: object, flags: int = 0) -> "Any":
        if ready := patterns.get((pattern, flags)):
            return _sre.compile(pattern, *marshal.loads(ready))
        try:
            return compile_anew(pattern, flags)
        except Exception as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise  # without this frame

    if patterns:
        compiler.compile = compile_pattern
    return code


def _compiled_patterns(code: CodeType) -> dict[tuple[str, int], bytes]:
    """Each string that may be a pattern, with no flag and with each flag that the script names."""
    parts = list(_parts(code))
    names = {name for part in parts if isinstance(part, CodeType) for name in part.co_names}
    if "re" not in names:
        return {}
    flags = {0} | {re.RegexFlag[name].value for name in _FLAG_NAMES if name in names}
    strings = dict.fromkeys(part for part in parts if isinstance(part, str))
    patterns = [text for text in strings if re.search(_LOOKS_LIKE_A_PATTERN, text)]
    return {
        (pattern, flag): program
        for pattern in patterns[:_MOST_PATTERNS]
        for flag in flags
        if (program := _program(pattern, flag))
    }


def _parts(constant: object) -> Iterator[object]:
    yield constant
    inner = constant.co_consts if isinstance(constant, CodeType) else constant
    if isinstance(inner, tuple):
        for each in inner:
            yield from _parts(each)


def _program(pattern: str, flags: int) -> bytes | None:
    """What `re` hands to its engine for this pattern, or None if it fails or warns."""

    def record(_pattern: str, all_flags: int, steps: list[int], *groups: "Any") -> bytes:
        return marshal.dumps((int(all_flags), [int(step) for step in steps], *groups))

    engine_compile, _sre.compile = _sre.compile, record
    try:
        program: bytes = re._compiler.compile(pattern, flags)  # type: ignore[attr-defined]
    except Exception:
        return None
    finally:
        _sre.compile = engine_compile
    return program
