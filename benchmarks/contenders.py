"""Ways to give the same calls to a guard. Each checks every verdict."""

import json
import os
import subprocess
import tempfile
import venv
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import guards
from benchmarks.product import PROGRAM, written
from hookwright.simulation.workers import WORKERS
from hookwright.spec.emit import dump
from hookwright.suites.authoring import command_case

_PROVIDER = f"""{guards.DECIDE}
def call_api(prompt, options, context):
    return {{"output": decide(json.loads(prompt))}}
"""
_OFFLINE = {
    f"PROMPTFOO_DISABLE_{what}": "1"
    for what in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
}


def running(command: list[object], cwd: Path | None = None, **variables: str) -> Callable[[], str]:
    def run() -> str:
        result = subprocess.run(
            command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-2000:]
        return result.stdout

    return run


def suite_command(folder: Path, guard: guards.Guard, count: int) -> list[object]:
    cases = [
        command_case(
            call.command, guards.TOOL, guard.stopped if call.is_destructive else "delivered"
        )
        for call in guards.calls(count)
    ]
    files = guard.files | {"calls.test.yaml": dump({"cases": cases})}
    return [PROGRAM, "test", written(folder, files)]


def promptfoo(folder: Path, count: int, program: str) -> Callable[[], object]:
    tests = [
        {
            "vars": {"context": call.context("PostToolUse")},
            "assert": [{"type": "contains", "value": "block" if call.is_destructive else "allow"}],
        }
        for call in guards.calls(count)
    ]
    provider = {"id": "file://provider.py", "config": {"pythonExecutable": _bare_python(folder)}}
    config = {"prompts": ["{{context}}"], "providers": [provider], "tests": tests}
    project = written(folder, {"provider.py": _PROVIDER, "config.json": json.dumps(config)})
    # With its telemetry off it still reports that fact, so it gets no network at all.
    command = ["unshare", "--map-root-user", "--net", os.path.abspath(program)]
    command += ["eval", "-c", "config.json", "-j", str(WORKERS)]
    command += ["--no-cache", "--no-write", "--no-table", "--no-progress-bar"]
    return running(command, project, PROMPTFOO_CONFIG_DIR=str(project / "state"), **_OFFLINE)


def fresh_interpreters(folder: Path, guard: guards.Guard, count: int) -> Callable[[], object]:
    script = written(folder, {"hook.py": guard.script}) / "hook.py"
    python = _bare_python(folder)

    def run(call: guards.Call) -> None:
        context = call.context(guard.event)
        output = subprocess.check_output([python, "-I", script], input=context, text=True)
        assert ('"block"' in output or '"deny"' in output) == call.is_destructive, output

    def run_all() -> None:
        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(run, guards.calls(count)))

    return run_all


def _bare_python(folder: Path) -> str:
    """With no packages, whose start-up files would slow the others down."""
    environment = tempfile.mkdtemp(dir=folder)
    venv.create(environment, symlinks=True)
    return f"{environment}/bin/python"
