"""Runs a script in a fork as `python3 -I script` would, without the 20 ms of a full shutdown."""

import atexit
import builtins
import gc
import os
import sys
from importlib.machinery import SourceFileLoader


def run(path: str) -> int:
    status = _execute(path)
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
    if status is None:
        import signal

        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
        return 128 + signal.SIGINT
    return status if flushed else 120


def _execute(path: str) -> int | None:
    """The exit status, or None after a KeyboardInterrupt."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    vars(main).update(
        __loader__=SourceFileLoader("__main__", path),
        __annotations__={},
        __builtins__=builtins,
        __file__=path,
        __cached__=None,
    )
    file = os.open(path, os.O_RDONLY)
    source = os.read(file, os.lseek(file, 0, os.SEEK_END) - os.lseek(file, 0, os.SEEK_SET))
    os.close(file)
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(main))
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


def _status(code: object) -> int:
    if code is None:
        return 0
    if isinstance(code, int):
        return code & 0xFF if abs(code) <= sys.maxsize else 255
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
