"""The events of each kind of job."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from hookwright.probes.survey import survey
from hookwright.replay.events import replay_events
from hookwright.simulation.steps import shortened
from hookwright.simulation.workers import Workers
from hookwright.suites.comparison import compare, pair_up
from hookwright.suites.people import PersonalVerdict
from hookwright.suites.plans import plan_from_files, require_cases
from hookwright.suites.results import heading, run_cases
from hookwright.suites.tally import SuiteTally

Events = Iterator[dict[str, Any]]
Files = Mapping[str, str]


def _suites(
    bench: Workers,
    files: Files,
    repeat: int,
    verdicts: Mapping[str, PersonalVerdict],
    only: list[int] | None,
    steps: bool,
) -> Events:
    plan = require_cases(plan_from_files(files))
    chosen = [i for i in range(len(plan.cases)) if only is None or i in only]
    yield {
        "kind": "plan",
        "total": len(chosen),
        "cases": [heading(index, plan.cases[index]) for index in chosen],
        "hooks": list(dict.fromkeys(hook.id for hook in plan.hooks)),
    }
    tally = SuiteTally(plan)
    for result in map(tally.add, run_cases(plan, bench, repeat, verdicts, chosen)):
        case = result.as_json(with_steps=steps or bool(result.failures))
        yield (
            {"kind": "case"} | case | {"steps": case["steps"] and [*map(shortened, case["steps"])]}
        )
    yield {"kind": "summary"} | tally.as_json()


def _comparison(bench: Workers, before: Files, after: Files) -> Events:
    pairings = pair_up(plan_from_files(before), plan_from_files(after))
    yield {"kind": "plan", "total": len(pairings)}
    counts = Counter(changed=0, undecided=0)
    for case in compare(pairings, bench):
        counts.update(changed=bool(case["changes"]), undecided=bool(case["undecided"]))
        yield {"kind": "case"} | case
    yield {"kind": "summary", "total": len(pairings), **counts}


def _probes(bench: Workers, files: Files) -> Events:
    return survey(plan_from_files(files), bench)


TASKS: dict[str, Callable[..., Events]] = {
    "suites": _suites,
    "comparison": _comparison,
    "probes": _probes,
    "replay": replay_events,
}
