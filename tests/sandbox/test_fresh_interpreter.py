"""The warm path against `python3 -I`, on the same scripts."""

import re
import subprocess
import sys

import pytest

from hookwright.sandbox import Sandbox

SCRIPTS = [
    "",
    "print('ação 🚀', input())",
    "import sys; print(sys.stdin.buffer.read(), sys.stdin.isatty(), sys.stdin.read())",
    "input(); input()",
    *(f"import sys; sys.exit({code})" for code in ["", 0, 2, 256, -1, True, 1.5, "'text'", "[1]"]),
    "exit(3)",
    "raise SystemExit(2 ** 40 + 3)",
    "print('lost'); import os; os._exit(4)",
    "def f(): return {}['key']\nprint('before')\nf()",
    "try: 1 / 0\nexcept Exception as error: raise ValueError('é') from error",
    "import json; json.loads('{')",
    "raise ExceptionGroup('both', [KeyError(1), OSError(2, 'x')])",
    "print('kept'); raise KeyboardInterrupt",
    "print('unclosed'",
    "if True:\nprint(1)",
    "\ufeffprint('marked')\r\nprint('windows')\r\n",
    "print(1 is 1)",
    "import warnings; warnings.warn('old', DeprecationWarning)",
    "assert False, 'asserts are on'",
    "def f(): f()\ntry: f()\nexcept RecursionError: print('deep')",
    "import sys; sys.excepthook = lambda *a: print('hooked', a[2].tb_lineno); 1 / 0",
    "import sys; sys.excepthook = lambda *a: sys.exit(7); 1 / 0",
    "import traceback\ntry: 1 / 0\nexcept Exception: traceback.print_exc()",
    "import sys; sys.stdout.write('no newline'); sys.stderr.write('nor here')",
    "import sys; print('a'); sys.stdout.close()",
    "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('wrapped')",
    "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.detach()); print('detached')",
    "import io, sys; print('first'); sys.stdout = io.StringIO(); print('hidden')",
    "out = open(1, 'w', closefd=False); out.write('never closed')",
    "import os; print('buffered'); os.system('echo direct')",
    "import atexit; atexit.register(print, 1); atexit.register(print, 2); exit(2)",
    "import atexit; atexit.register(print, 'still'); 1 / 0",
    "import atexit, threading; atexit.register(print, 'last')\n"
    "threading.Timer(0.05, print, ['thread']).start()",
    "import threading, time; threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
    "from concurrent.futures import ThreadPoolExecutor; ThreadPoolExecutor().submit(print, 'pool')",
    "import asyncio; print(asyncio.run(asyncio.sleep(0, 'awake')))",
    "import logging; logging.warning('logged')",
    "word = 'bye'\nclass A:\n def __del__(self): print(word)\na = A()",
    "import os, sys\nif os.fork(): print(os.wait()[1] >> 8)\nelse: sys.exit(5)",
    "import signal, time; signal.setitimer(signal.ITIMER_REAL, 0.01); time.sleep(9)",
    "import signal; print([signal.getsignal(n) for n in (2, 13, 15, 17)])",
    "import sys; print(__name__, __file__, sys.argv, __spec__, __package__, sorted(globals()))",
    "import __main__, pickle\nclass A: pass\nprint(pickle.loads(pickle.dumps(A)) is __main__.A)",
    "import gc, sys; print(sys.flags, gc.isenabled(), sys.getrecursionlimit())",
    "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr: print(s, s.errors, s.line_buffering)",
    "import sys; print(sys.stdout.seekable(), sys.exc_info())",
    "import random; random.seed(1); print(random.random())",
    "import datetime, decimal, hashlib, sqlite3, subprocess, tempfile, uuid, zoneinfo",
]


def without_paths(text):
    return re.sub(r"/[^\s\"']+/script\b", "script", text)


@pytest.mark.parametrize("source", SCRIPTS)
def test_a_script_ends_as_in_a_fresh_interpreter(run, tmp_path, source):
    (tmp_path / "script").write_bytes(source.encode())
    fresh = subprocess.run(
        [sys._base_executable, "-I", tmp_path / "script"],
        input="entrée\n",
        capture_output=True,
        encoding="utf-8",
        env={"LANG": "C.UTF-8"},
    )
    warm = run(source, stdin="entrée\n")
    assert warm.exit_code == fresh.returncode
    assert without_paths(warm.stdout) == without_paths(fresh.stdout)
    assert without_paths(warm.stderr) == without_paths(fresh.stderr)
    assert warm.obstacle is None


def test_each_run_has_its_own_randomness(run):
    assert len({run("import random; print(random.random())").stdout for _ in range(5)}) == 5


def test_nothing_carries_over_to_the_next_run(run):
    source = """
        import builtins, json, os
        print(hasattr(json, "mark"), hasattr(builtins, "mark"), os.getenv("MARK"), os.listdir())
        print(os.get_blocking(1), oct(os.umask(0o777)), os.getcwd())
        json.mark = builtins.mark = os.environ["MARK"] = "set"
        open("left", "w")
        os.set_blocking(1, False)
        os.chdir("/")
    """
    with Sandbox(workers=1) as single:
        first, second = (run(source, on=single).stdout for _ in range(2))
    assert first == second
    assert first.startswith("False False None []\nTrue")
