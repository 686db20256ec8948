"""The totals of a run, and the hooks that it proved nothing about."""

from collections import Counter
from typing import Any

from hookwright.spec.document import Hook
from hookwright.suites.cases import SuitePlan
from hookwright.suites.results import Result


class SuiteTally:
    def __init__(self, plan: SuitePlan) -> None:
        self._hooks = plan.hooks
        self._counts = Counter[str]()
        self._fired: set[Hook] = set()
        self._objected: set[Hook] = set()

    def add(self, result: Result) -> Result:
        self._counts.update({result.status: 1, "runs": result.runs, "flips": result.flips})
        rounds = result.play.rounds
        for hook in result.case.lineup.hooks:
            verdicts = set(rounds.get(hook.id, ())) - {"not_matched"}
            if verdicts:
                self._fired.add(hook)
            if verdicts & {"reject", "ask"}:
                self._objected.add(hook)
        return result

    def as_json(self) -> dict[str, Any]:
        counts = self._counts
        return {
            "passed": counts["passed"],
            "failed": counts["failed"] + counts["undecided"],
            "undecided": counts["undecided"],
            "runs": counts["runs"],
            "flips": counts["flips"],
            "never_fired": [hook.id for hook in self._hooks if hook not in self._fired],
            "never_rejected": [
                hook.id
                for hook in self._hooks
                if hook in self._fired and hook not in self._objected
            ],
        }
