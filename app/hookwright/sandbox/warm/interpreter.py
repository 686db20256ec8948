"""Runs a script as `python3 -I script` would, without the 20 ms of a full shutdown."""

import atexit
import builtins
import gc
import json
import re
import sys
from importlib.machinery import SourceFileLoader
from types import CodeType


def warm_up() -> None:
    """First use builds tables and specialises bytecode: better once than in every run."""
    for number in range(20):
        re.search(rf"(?i)\b(a|bc)\s+-[d-f]*.{{{number}}}$", json.dumps(json.loads('{"a": [1]}')))
    compile("pass", "", "exec")


def run(path: str, code: CodeType | str | None = None) -> int:
    """Runs `code`, or else the file at `path`, and gives the exit status."""
    status = _execute(path, code)
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    flushed = _flush()
    # Letting go of the script's globals runs its finalizers and closes the files it left open.
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    sys.modules.pop("__main__", None)
    gc.collect()
    if flushed:
        _flush()
    if status is None and sys.platform == "wasi":
        return -2  # as if SIGINT had ended it
    if status is None:
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        return 128 + signal.SIGINT
    return status if flushed else 120


def _execute(path: str, code: CodeType | str | None) -> int | None:
    """The exit status, or None after a KeyboardInterrupt."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(
        __loader__=SourceFileLoader("__main__", path),
        __builtins__=builtins,
        __file__=path,
        __cached__=None,
    )
    if sys.version_info < (3, 14):
        main.__annotations__ = {}
    try:
        if not isinstance(code, CodeType):
            code = compile(_read(path) if code is None else code, path, "exec", dont_inherit=True)
        exec(code, vars(main))
    except SystemExit as request:
        return _status(request.code)
    except BaseException as error:
        failure = error
    else:
        return 0
    assert failure.__traceback__
    failure.__traceback__ = failure.__traceback__.tb_next  # without this frame
    try:
        sys.excepthook(type(failure), failure, failure.__traceback__)
    except SystemExit as request:
        return _status(request.code)
    return None if isinstance(failure, KeyboardInterrupt) else 1


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def _status(code: object) -> int:
    if code is None:
        return 0
    if isinstance(code, int):
        return code & 0xFF if abs(code) < 2**63 else 255
    print(code, file=sys.stderr)
    return 1


def _flush() -> bool:
    try:
        for stream in sys.stdout, sys.stderr:
            if stream is not None and not getattr(stream, "closed", False):
                stream.flush()
    except ValueError:  # detached, as scripts do to change the encoding
        pass
    except Exception:
        return False
    return True
