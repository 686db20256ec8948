"""The totals of a run, and the hooks that it proved nothing about."""

from collections import Counter

from hookwright.simulation.verdicts import OBJECTIONS
from hookwright.spec.document import Hook
from hookwright.suites.cases import SuitePlan
from hookwright.suites.reports import CaseStatus, SuiteTotals
from hookwright.suites.results import Result

# Each environment has its own copy of a hook, so a hook is known by its file and its id.
_HookKey = tuple[str, str]


class SuiteTally:
    def __init__(self, plan: SuitePlan) -> None:
        self._hooks = plan.hooks
        self._statuses = Counter[CaseStatus]()
        self._runs = 0
        self._flips = 0
        self._fired: set[_HookKey] = set()
        self._objected: set[_HookKey] = set()

    def add(self, result: Result) -> Result:
        self._statuses[result.status] += 1
        self._runs += result.runs
        self._flips += result.flips
        rounds = result.play.rounds
        for hook in result.case.lineup.hooks:
            verdicts = set(rounds.get(hook.id, ())) - {"not_matched"}
            if verdicts:
                self._fired.add(_key(hook))
            if verdicts.intersection(OBJECTIONS):
                self._objected.add(_key(hook))
        return result

    @property
    def never_fired(self) -> list[Hook]:
        return [hook for hook in self._hooks if _key(hook) not in self._fired]

    @property
    def never_rejected(self) -> list[Hook]:
        """Those that fired and could have objected, but never did."""
        silent = self._fired - self._objected
        can_reject = (h for h in self._hooks if h.known_event and h.known_event.can_reject)
        return [hook for hook in can_reject if _key(hook) in silent]

    def as_json(self) -> SuiteTotals:
        return SuiteTotals(
            passed=self._statuses["passed"],
            failed=self._statuses["failed"] + self._statuses["undecided"],
            undecided=self._statuses["undecided"],
            runs=self._runs,
            flips=self._flips,
            never_fired=[hook.id for hook in self.never_fired],
            never_rejected=[hook.id for hook in self.never_rejected],
        )


def _key(hook: Hook) -> _HookKey:
    return hook.document.source.path, hook.id
