import json
import subprocess

import pytest

from hookwright.spec.emit import dump
from tests.hook_files import NEEDS_DONE, bash, hook_set, results, terminal, write

HELPER = "def look(context):\n    return context['absent']\n"
ECHO = """\
#!/usr/bin/env python3
import json, sys
from words import PREFIX
context = json.load(sys.stdin)
first = json.load(open(context["execution_summary"]))["items"][0]["text"]
print(json.dumps({"ok": False, "reason": PREFIX + first + context["final_output"]}))
"""
CASE = {"name": "the echo", "prompt": "Olá", "answer": "✓", "expect": {"answer": "rejected"}}


@pytest.mark.parametrize(
    "use", ["from helper import look\nlook({})", "import helper\nhelper.look({})"]
)
def test_a_traceback_names_the_authors_files(sandbox, use):
    hook = {"type": "command", "script": f"#!/usr/bin/env python3\n{use}\n"}
    files = hook_set([CASE], Stop=[hook]) | {"helper.py": HELPER}
    (run,) = results(files, sandbox)[0].play.runs
    line = next(n for n, text in enumerate(files["h.yaml"].split("\n"), 1) if "look({})" in text)
    assert f'File "h.yaml", line {line}, in <module>' in run.trace.stderr
    assert run.reason.endswith("KeyError: 'absent' (at helper.py:2)")


@pytest.mark.parametrize("is_side_file", [False, True])
def test_debug_gives_a_line_that_repeats_the_run(hookwright, tmp_path, is_side_file):
    hook = {"type": "command", "script": "echo.py" if is_side_file else ECHO}
    files = {"words.py": "PREFIX = 'Saw '\n", "echo.py": ECHO}
    write(tmp_path, hook_set([CASE], Stop=[hook]) | files)
    title, line = hookwright("debug", ".", "--case", "ECHO").stdout.splitlines()
    repeated = subprocess.check_output(line, shell=True, cwd=tmp_path)
    assert (title, json.loads(repeated)["reason"]) == ("# h/Stop/1: reject", "Saw Olá✓")
    assert line.startswith("python3 echo.py") == is_side_file


def test_debug_writes_each_round_and_overwrites_nothing(hookwright, tmp_path):
    case = {"name": "loop", "replies": ["4", "4 DONE"], "expect": {"rejections": 1}}
    write(tmp_path, hook_set([case], Stop=[NEEDS_DONE]))
    for _ in range(2):
        hookwright("debug", ".", "--case", "h.test.yaml:2", "--to", "out")
    inputs = [json.loads(path.read_text()) for path in sorted(tmp_path.glob("out/*/input.json"))]
    assert [each["stop_rejection_count"] for each in inputs] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("case", "message"),
    [("nothing", "No case is named"), ("call", "2 cases fit"), ("call b", "does not match")],
)
def test_debug_says_why_it_has_nothing_to_write(hookwright, tmp_path, case, message):
    cases = [
        {"name": name, "tool": terminal("ls"), "expect": {"tool": "delivered"}}
        for name in ("call a", "call b")
    ]
    write(tmp_path, hook_set(cases, PreToolUse=[bash("true", matcher="Task")]))
    result = hookwright("debug", ".", "--case", case)
    assert (result.returncode, message in result.stderr) == (2, True)


def test_simulate_sets_the_clock_and_the_environment(hookwright, tmp_path):
    script = '#!/bin/bash\necho "${{ place }}" "$(date +%FT%H)" >&2\nexit 2\n'
    project = {"environments": {name: {"values": {"place": name}} for name in ("dev", "prod")}}
    files = hook_set(PreToolUse=[{"type": "command", "matcher": "*", "script": script}])
    write(tmp_path, files | {"hookwright.yaml": dump(project)})
    call = ("simulate", ".", "--tool", "Task")
    shown = hookwright(*call, "--env", "prod", "--now", "2031-12-24T18:00+02:00").stdout
    assert "reason  prod 2031-12-24T16" in shown
    assert "Choose with --env" in hookwright(*call).stderr
    assert "is not a time" in hookwright(*call, "--env", "dev", "--now", "Friday").stderr
