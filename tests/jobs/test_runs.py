import json
import subprocess
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace

import psutil
import pytest

from hookwright.errors import HookwrightError
from hookwright.jobs import tasks
from hookwright.jobs.runs import JobError, run_job
from hookwright.sandbox import Cancelled
from tests.hook_files import NEEDS_DONE, VAGUE, bash, hook_set, write
from tests.model_server import model_server
from tests.support import wait_until

CASE = {"answer": "4", "expect": {"answer": "rejected"}}
QUICK = hook_set([CASE, CASE], Stop=[NEEDS_DONE])
SLOW = hook_set([CASE], Stop=[bash("sleep 100", timeout=200)])


def run_suites(files, **options):
    return run_job(tasks.suites, options, files)


def job_of(parent):
    return next(child for child in parent.children() if "hookwright.jobs.child" in child.cmdline())


def once_sleeping(job):
    """The job and all of its processes."""

    def family():
        with suppress(psutil.NoSuchProcess):
            found = [job, *job.children(recursive=True)]
            return found if any(each.name() == "sleep" for each in found) else None

    return wait_until(family)


def have_ended(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() == psutil.STATUS_ZOMBIE
        return True

    return wait_until(lambda: all(map(is_gone, processes)))


def test_a_run_streams_events_whatever_is_in_the_working_directory(tmp_path, monkeypatch):
    write(
        tmp_path,
        {"hookwright/__init__.py": "raise SystemExit(9)", "json.py": "raise SystemExit(9)"},
    )
    monkeypatch.chdir(tmp_path)
    plan, _, second, last = run_suites(QUICK)
    case, summary = second["case"], last["report"]
    assert plan["columns"] == [{"hook": "h/Stop/1", "owner": "h", "label": "Stop 1"}]
    assert (case["index"], case["verdicts"]) == (1, {"h/Stop/1": "reject"})
    assert "Add DONE" in case["steps"][-1]["trace"]["stdout"]
    assert (summary["passed"], summary["failed"]) == (2, 0)


def test_comparisons_and_probes_are_jobs_too():
    looser = hook_set([CASE], Stop=[bash("exit 1")])
    *_, summary = run_job(tasks.comparison, {}, QUICK, looser)
    assert summary["report"]["changed"] == 1
    _, found, _ = run_job(tasks.probes, {}, looser)
    assert found["finding"]["rule"] == "fails-open"


def test_an_unreadable_suite_is_raised_with_its_line():
    with pytest.raises(HookwrightError, match=r"h\.test\.yaml:1:1: .*`cases`"):
        next(run_suites(QUICK | {"h.test.yaml": "case: []"}))


@pytest.mark.parametrize("how", ["cancel", "close", "killed"])
def test_a_job_has_low_priority_and_leaves_nothing_behind(how):
    cancel = threading.Event()
    with closing(run_suites(SLOW, cancel=cancel)) as events:
        next(events)
        family = once_sleeping(job := job_of(psutil.Process()))
        assert min(each.nice() for each in family) >= 15
        if how == "cancel":
            threading.Timer(0.1, cancel.set).start()
            with pytest.raises(Cancelled):
                next(events)
        elif how == "killed":
            job.kill()
            with pytest.raises(JobError):
                next(events)
    assert have_ended(family)


def test_a_job_ends_when_its_parent_is_killed():
    code = "import json, sys; from hookwright.jobs import runs, tasks\n"
    code += "for _ in runs.run_job(tasks.suites, {}, json.loads(sys.argv[1])): print()"
    with psutil.Popen(
        [sys.executable, "-uc", code, json.dumps(SLOW)], stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        family = once_sleeping(job_of(parent))
        parent.kill()
    assert have_ended(family)


def test_the_key_reaches_the_model_but_not_the_process_list(monkeypatch):
    monkeypatch.setenv("HOOKWRIGHT_MODEL_KEY", "k-123")
    with model_server() as fake:
        model = replace(fake.model, key="k-123")
        events = run_suites(hook_set([CASE], Stop=[VAGUE]), model=model)
        next(events)
        job = job_of(psutil.Process())
        assert "k-123" not in repr([job.cmdline(), job.environ(), *events])
        assert fake.keys == ["Bearer k-123"]
