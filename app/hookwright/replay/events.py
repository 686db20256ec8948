"""A replay as a job's events: a plan, each finding as it is made, and a summary."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from hookwright.replay.findings import examine
from hookwright.replay.history import History
from hookwright.replay.items import items_in
from hookwright.replay.tally import ReplayTally
from hookwright.simulation.lineup import Lineup, line_up
from hookwright.simulation.steps import shortened
from hookwright.simulation.workers import Workers
from hookwright.spec.hook_set import read_hook_set


def lineup_of(files: Mapping[str, str], agent: str | None, activate: Sequence[str]) -> Lineup:
    documents = read_hook_set(files).require_readable().documents
    return line_up(documents, agent, switches=dict.fromkeys(activate, True))


def replay_events(
    bench: Workers,
    files: Mapping[str, str],
    history: History,
    agent: str | None,
    activate: Sequence[str],
) -> Iterator[dict[str, Any]]:
    lineup, items = lineup_of(files, agent, activate), items_in(history)
    yield {"kind": "plan", "total": len(items)}
    tally = ReplayTally(history, lineup)
    for finding in bench.each(partial(examine, lineup=lineup, runner=bench.runner), items):
        shown = tally.add(finding).as_json()
        yield {"kind": "finding"} | shown | {"steps": [*map(shortened, shown["steps"])]}
    yield {"kind": "summary"} | tally.as_json()
