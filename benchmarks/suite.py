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
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import psutil

from benchmarks import contenders, guards
from benchmarks.product import PROGRAM, written
from hookwright.simulation.workers import WORKERS

TINY, LARGE, PRESET = "tiny guard", "48 KB script", "deny preset"
PORTABLE, PORTABLE_PRESET = "tiny guard, portable", "deny preset, portable"
PROMPTFOO, FRESH = "promptfoo, persistent worker", "python3 -I for each case"
FEW_TINY, FEW_PRESET = "a tenth in python3 -I, tiny guard", "a tenth in python3 -I, deny preset"
COVERAGE, AS_MANY = "coverage of the tiny guard", "a suite with as many runs"
# What is divided by what, and the goal.
RATIOS = (
    (PROMPTFOO, TINY, "at least 5"),
    (FRESH, TINY, "at least 7"),
    (LARGE, TINY, "at most 1.5"),
    (PRESET, TINY, "at most 2"),
    (FEW_PRESET, FEW_TINY, "at most 2.5"),
    (COVERAGE, AS_MANY, "at most 1"),
    (PROMPTFOO, PORTABLE, "at least 1.5"),
    (PORTABLE_PRESET, PORTABLE, "none"),
)


def line_up(folder: Path, count: int, promptfoo: str | None) -> dict[str, Callable[[], object]]:
    def suite(guard: guards.Guard, cases: int = count, engine: str = "native"):
        command = contenders.suite_command(folder, guard, cases)
        return contenders.running(command, HOOKWRIGHT_SANDBOX=engine)

    tiny, preset = guards.tiny(), guards.deny_preset()
    suite(tiny, 1, "portable")()  # builds its image, which happens once for each user
    # Its cost is the same for every command, so any difference is that of coverage itself.
    before_tools = guards.tiny(event="PreToolUse")
    coverage = contenders.running(
        [PROGRAM, "coverage", written(folder, before_tools.files), "--format", "json"]
    )
    coverage_runs = json.loads(coverage())["runs"]
    print(f"Coverage runs the script {coverage_runs:,} times.")
    runners = {
        TINY: suite(tiny),
        LARGE: suite(guards.large()),
        PRESET: suite(preset),
        PORTABLE: suite(tiny, engine="portable"),
        PORTABLE_PRESET: suite(preset, engine="portable"),
        FRESH: contenders.fresh_interpreters(folder, tiny, count),
        FEW_TINY: contenders.fresh_interpreters(folder, tiny, count // 10),
        FEW_PRESET: contenders.fresh_interpreters(folder, preset, count // 10),
        COVERAGE: coverage,
        AS_MANY: suite(before_tools, coverage_runs),
    }
    if promptfoo:
        runners[PROMPTFOO] = contenders.promptfoo(folder, count, promptfoo)
    return runners


def timed(run: Callable[[], object]) -> tuple[float, float]:
    """Seconds on the clock, and of processor time in the programs that it started."""
    used, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
    run()
    elapsed = time.perf_counter() - started
    return elapsed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def watched(command: list[object]) -> tuple[float, float]:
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
    print(f"{options.cases:,} cases, {WORKERS} workers, {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runners = line_up(folder, options.cases, options.promptfoo)
        timings = defaultdict(list)
        for _ in range(options.rounds):
            for label, run in runners.items():
                timings[label].append(timed(run))
        seconds, cpu = {}, {}
        for label, rounds in timings.items():
            seconds[label], cpu[label] = map(statistics.median, zip(*rounds, strict=True))
            print(f"{label:<38}{seconds[label]:7.2f} s {cpu[label]:7.2f} s of CPU")
        for one, other, goal in RATIOS:
            if one in seconds:
                ratios = f"{seconds[one] / seconds[other]:.2f}x ({cpu[one] / cpu[other]:.2f}x CPU)"
                print(f"{one} / {other}: {ratios}, goal {goal}")
        many, megabytes = watched(
            contenders.suite_command(folder, guards.tiny(), options.cases * 10)
        )
        print(f"ten times the cases: {many:.2f} s, {many / seconds[TINY]:.1f}x, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
