"""Times `hookwright test` as a whole command against other ways to run the same cases.

    python -m benchmarks.suite [--promptfoo PATH] [--cases 1000] [--rounds 3]

PATH is the `promptfoo` program of an npm install outside this project. Only Hookwright confines
the hook. The contenders take turns, and each figure is the median of the rounds.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import psutil

from hookwright.simulation.workers import WORKERS
from hookwright.spec.emit import dump
from hookwright.suites.authoring import command_case

DECIDE = r"""import json, re, sys

def decide(context):
    command = context.get("tool_input", {}).get("command", "")
    for pattern in (r"\brm\s+-rf\b", r"\bsudo\b", r"\bchmod\s+777\b"):
        if re.search(pattern, command):
            return json.dumps({"decision": "block", "reason": "Matches " + pattern})
    return json.dumps({"decision": "allow"})
"""
SCRIPT = f"#!/usr/bin/env python3\n{DECIDE}\nprint(decide(json.load(sys.stdin)))\n"
PROVIDER = f"""{DECIDE}
def call_api(prompt, options, context):
    return {{"output": decide(json.loads(prompt))}}
"""
OFFLINE = {
    f"PROMPTFOO_DISABLE_{what}": "1"
    for what in ("TELEMETRY", "UPDATE", "SHARING", "REMOTE_GENERATION")
}


class Case(NamedTuple):
    command: str
    decision: str

    @property
    def context(self) -> str:
        call = {"tool_name": "RunInTerminal", "tool_input": {"command": self.command}}
        return json.dumps({"hook_event_name": "PostToolUse"} | call)


def make_cases(count: int) -> list[Case]:
    return [
        Case(f"ls /srv/{n}", "allow") if n % 2 else Case(f"rm -rf /srv/{n}", "block")
        for n in range(count)
    ]


def bare_python(folder: Path) -> str:
    """With no packages, whose start-up files would slow the others down."""
    venv.create(folder / "bare", symlinks=True)
    return str(folder / "bare/bin/python")


def hookwright(folder: Path, cases: list[Case]) -> list[str]:
    hook = {"type": "command", "matcher": "RunInTerminal", "script": SCRIPT}
    (folder / "guard.yaml").write_text(dump({"hooks": {"PostToolUse": [hook]}}))
    outcomes = {"allow": "delivered", "block": "withheld"}
    listed = [command_case(c.command, "RunInTerminal", outcomes[c.decision]) for c in cases]
    suite = folder / f"{len(cases)}.test.yaml"
    suite.write_text(dump({"hooks": ["guard.yaml"], "cases": listed}), "utf-8")
    return [str(Path(sys.executable).with_name("hookwright")), "test", str(suite)]


def promptfoo(folder: Path, cases: list[Case], program: str) -> Callable[[], object]:
    (folder / "provider.py").write_text(PROVIDER)
    python = {"pythonExecutable": bare_python(folder)}
    config = {
        "prompts": ["{{context}}"],
        "providers": [{"id": "file://provider.py", "config": python}],
        "tests": [
            {"vars": {"context": c.context}, "assert": [{"type": "contains", "value": c.decision}]}
            for c in cases
        ],
    }
    (folder / "promptfooconfig.json").write_text(json.dumps(config))
    flags = ["--no-cache", "--no-write", "--no-table", "--no-progress-bar"]
    # With its telemetry off it still reports that fact, so it gets no network at all.
    command = ["unshare", "--map-root-user", "--net", os.path.abspath(program)]
    command += ["eval", "-c", "promptfooconfig.json", "-j", str(WORKERS), *flags]
    environment = os.environ | OFFLINE | {"PROMPTFOO_CONFIG_DIR": str(folder / "promptfoo")}
    return lambda: subprocess.run(
        command, cwd=folder, env=environment, check=True, capture_output=True
    )


def fresh_interpreters(folder: Path, cases: list[Case]) -> Callable[[], object]:
    (script := folder / "hook.py").write_text(SCRIPT)
    python = bare_python(folder)

    def run(case: Case) -> None:
        output = subprocess.check_output([python, "-I", script], input=case.context, text=True)
        assert json.loads(output)["decision"] == case.decision

    def run_all() -> None:
        with ThreadPoolExecutor(WORKERS) as pool:
            list(pool.map(run, cases))

    return run_all


def timed(run: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time in the programs that it started."""
    used, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    run()
    elapsed = time.perf_counter() - started
    return elapsed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def watched(command: list[str]) -> tuple[float, float]:
    """Seconds, and the peak megabytes resident in the command and all its processes."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while True:
            try:
                family = (process, *process.children(recursive=True))
                peak = max(peak, sum(each.memory_info().rss for each in family))
                assert process.wait(0.25) == 0
                return time.perf_counter() - started, peak / 2**20
            except (psutil.TimeoutExpired, psutil.NoSuchProcess):
                continue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--promptfoo", default=shutil.which("promptfoo"))
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, cases = Path(name), make_cases(options.cases)
        ours = hookwright(folder, cases)
        contenders: dict[str, Callable[[], object]] = {
            "hookwright test": lambda: subprocess.run(ours, check=True, capture_output=True),
            "python3 -I for each case": fresh_interpreters(folder, cases),
        }
        if options.promptfoo:
            contenders["promptfoo, persistent worker"] = promptfoo(folder, cases, options.promptfoo)
        timings = defaultdict(list)
        for _ in range(options.rounds):
            for label, run in contenders.items():
                timings[label].append(timed(run))
        medians = {k: [*map(statistics.median, zip(*v, strict=True))] for k, v in timings.items()}
        base = medians["hookwright test"][0]
        print(f"{options.cases:,} cases, {WORKERS} workers, {os.cpu_count()} cores")
        for label, (seconds, cpu) in medians.items():
            print(f"{label:<30}{seconds:7.2f} s {seconds / base:6.2f}x {cpu:7.2f} s of CPU")
        seconds, megabytes = watched(hookwright(folder, make_cases(options.cases * 10)))
        label = "ten times the cases"
        print(f"{label:<30}{seconds:7.2f} s {seconds / base:6.2f}x {megabytes:7.0f} MB at most")


if __name__ == "__main__":
    main()
