"""Plays the same cases against two revisions of a hook set, to list the verdicts that changed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hookwright.simulation.lineup import MAIN_AGENT, Lineup, line_up
from hookwright.simulation.workers import Workers
from hookwright.suites.cases import Case, SuitePlan
from hookwright.suites.playing import Play, play
from hookwright.suites.results import heading


@dataclass(frozen=True)
class Pairing:
    case: Case
    before: Lineup
    after: Lineup
    is_removed: bool


def pair_up(before: SuitePlan, after: SuitePlan) -> list[Pairing]:
    """Removed cases take part, or deleting a rule together with its case would show no change."""
    kept = {_identity(case) for case in after.cases}
    removed = [case for case in before.cases if _identity(case) not in kept]
    old, new = _lineups(after.cases, before), _lineups(removed, after)
    return [
        *(Pairing(case, old[id(case.lineup)], case.lineup, False) for case in after.cases),
        *(Pairing(case, case.lineup, new[id(case.lineup)], True) for case in removed),
    ]


def compare(pairings: list[Pairing], bench: Workers) -> Iterator[dict[str, Any]]:
    """One record for each case as it finishes. Its `changes` are empty where nothing changed."""

    def run(index: int) -> dict[str, Any]:
        pairing = pairings[index]
        before, after = (
            play(pairing.case.scene, lineup, bench.runner, bench.model)
            for lineup in (pairing.before, pairing.after)
        )
        return heading(index, pairing.case) | {
            "removed": pairing.is_removed,
            "undecided": before.doubt or after.doubt,
            "changes": [
                *_changes(_endings(before), _endings(after), "outcome", None),
                *_changes(before.verdicts, after.verdicts, "hook", "not_matched"),
            ],
        }

    return bench.each(run, range(len(pairings)))


def _identity(case: Case) -> str:
    return repr((case.suite, case.scene, case.setting))


def _lineups(cases: list[Case], other: SuitePlan) -> dict[int, Lineup]:
    """What these cases would meet in the other revision, which may lack a file or an agent."""
    lineups = {}
    for key, case in {id(case.lineup): case for case in cases}.items():
        documents = other.documents.get(case.suite) or [*{h.document: 0 for h in other.hooks}]
        hooks = {d.name for d in documents if d.kind == "GlobalHook"}
        agents = {d.name for d in documents if d.kind == "ExtendedAgent"}
        agent: str | None = case.lineup.agent_name
        if agent not in agents:
            agent = None if case.setting.agent is None and len(agents) == 1 else MAIN_AGENT
        switches = {name: on for name, on in case.setting.switches if name in hooks}
        lineups[key] = line_up(
            documents, agent, switches=switches, delegated=case.setting.delegated
        )
    return lineups


def _endings(played: Play) -> dict[str, Any]:
    return {key: played.observed.get(key) for key in ("answer", "tool", "outcome", "rejections")}


def _changes(
    before: Mapping[str, Any], after: Mapping[str, Any], of: str, absent: str | None
) -> Iterator[dict[str, Any]]:
    for name in {**before, **after}:
        if (old := before.get(name, absent)) != (new := after.get(name, absent)):
            yield {"of": of, "name": name, "before": old, "after": new}
