"""Each engine against `python3 -I`, on the same scripts."""

import re
import subprocess
import sys

import pytest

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
    "raise ExceptionGroup('both', [KeyError(1), OSError('x')])",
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
    "import atexit; atexit.register(print, 1); atexit.register(print, 2); exit(2)",
    "import atexit; atexit.register(print, 'still'); 1 / 0",
    "import logging; logging.warning('logged')",
    "word = 'bye'\nclass A:\n def __del__(self): print(word)\na = A()",
    "import sys; print(__name__, __file__, sys.argv, __spec__, __package__)",
    "import __main__, pickle\nclass A: pass\nprint(pickle.loads(pickle.dumps(A)) is __main__.A)",
    "import sys\nfor s in sys.stdin, sys.stdout, sys.stderr: print(s, s.errors, s.line_buffering)",
    "import sys; print(sys.stdout.seekable(), sys.exc_info())",
    "import random; random.seed(1); print(random.random())",
    "import datetime, decimal, hashlib, sqlite3, subprocess, tempfile, uuid, zoneinfo",
    "print(open('/dev/stdin').read(), file=open('/dev/stdout', 'w'))",
    "import tempfile; print(tempfile.TemporaryFile().write(b'a'), tempfile.mkdtemp() > '/')",
    "import argparse, csv, difflib, email, gzip, ipaddress, statistics, tomllib, urllib.request",
    "import hashlib, hmac; print(hmac.new(b'k', b'm', hashlib.sha256).hexdigest())",
]
NEED_A_REAL_MACHINE = [
    "import os; print('buffered'); os.system('echo direct')",
    "import atexit, threading; atexit.register(print, 'last')\n"
    "threading.Timer(0.05, print, ['thread']).start()",
    "import threading, time; threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
    "from concurrent.futures import ThreadPoolExecutor; ThreadPoolExecutor().submit(print, 'pool')",
    "import asyncio; print(asyncio.run(asyncio.sleep(0, 'awake')))",
    "import os, sys\nif os.fork(): print(os.wait()[1] >> 8)\nelse: sys.exit(5)",
    "import signal, time; signal.setitimer(signal.ITIMER_REAL, 0.01); time.sleep(9)",
    "import subprocess; subprocess.run(['echo', 'child'])",
    "import ctypes, fcntl",
    "import hashlib, multiprocessing; hashlib.pbkdf2_hmac",
]
DESCRIBE_THE_INTERPRETER = [
    "print(sorted(globals()))",
    "import signal; print([signal.getsignal(n) for n in (2, 13, 15, 17)])",
    "import gc, sys; print(sys.flags, gc.isenabled(), sys.getrecursionlimit())",
]


def without_paths(text):
    return re.sub(r"/[^\s\"']+/script\b", "script", text)


def in_fresh_interpreter(tmp_path, source):
    (tmp_path / "script").write_bytes(source.encode())
    return subprocess.run(
        [sys._base_executable, "-I", tmp_path / "script"],
        input="entrée\n",
        capture_output=True,
        encoding="utf-8",
        env={"LANG": "C.UTF-8"},
    )


@pytest.mark.only_on("native")
@pytest.mark.parametrize("source", SCRIPTS + NEED_A_REAL_MACHINE + DESCRIBE_THE_INTERPRETER)
def test_a_script_ends_as_in_a_fresh_interpreter(run, tmp_path, source):
    fresh = in_fresh_interpreter(tmp_path, source)
    warm = run(source, stdin="entrée\n")
    assert warm.exit_code == fresh.returncode
    assert without_paths(warm.stdout) == without_paths(fresh.stdout)
    assert without_paths(warm.stderr) == without_paths(fresh.stderr)
    assert warm.obstacle is None


@pytest.mark.skipif(sys.platform == "win32", reason="compares with a Python on POSIX")
@pytest.mark.only_on("portable")
@pytest.mark.parametrize("source", SCRIPTS)
def test_another_version_of_python_differs_only_in_how_it_draws_errors(run, tmp_path, source):
    fresh = in_fresh_interpreter(tmp_path, source)
    portable = run(source, stdin="entrée\n")
    assert (portable.exit_code, portable.obstacle) == (fresh.returncode, None)
    assert without_paths(portable.stdout) == without_paths(fresh.stdout)
    assert portable.stderr.splitlines()[-1:] == fresh.stderr.splitlines()[-1:]


@pytest.mark.only_on("portable")
@pytest.mark.parametrize("source", NEED_A_REAL_MACHINE)
def test_what_webassembly_lacks_is_an_obstacle_even_if_the_script_catches_it(run, source):
    result = run(f"try: exec({source!r})\nexcept BaseException: pass")
    assert "the portable sandbox lacks" in result.obstacle


def test_each_run_has_its_own_randomness(run):
    assert len({run("import random; print(random.random())").stdout for _ in range(5)}) == 5


def test_nothing_carries_over_to_the_next_run(run, new_sandbox):
    source = """
        import builtins, json, os
        print(hasattr(json, "mark"), hasattr(builtins, "mark"), os.getenv("MARK"), os.listdir())
        print(os.getcwd())
        json.mark = builtins.mark = os.environ["MARK"] = "set"
        open("left", "w")
        os.chdir("..")
    """
    with new_sandbox(workers=1) as single:
        first, second = (run(source, on=single).stdout for _ in range(2))
    assert first == second
    assert first.startswith("False False None []\n")


@pytest.mark.only_on("native")
def test_a_forks_changes_to_its_process_do_not_carry_over(run, new_sandbox):
    source = "import os; print(os.get_blocking(1), os.umask(0o777)); os.set_blocking(1, False)"
    with new_sandbox(workers=1) as single:
        first, second = (run(source, on=single).stdout for _ in range(2))
    assert first == second
    assert first.startswith("True")
