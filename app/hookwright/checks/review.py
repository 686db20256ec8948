"""All that a review is told about a revision: the gate, changed verdicts and changed coverage."""

from collections.abc import Mapping
from functools import partial
from typing import TypedDict

from hookwright.checks.gate import Gate
from hookwright.checks.report import CheckReport
from hookwright.coverage.changes import CoverageChange, coverage_changes
from hookwright.errors import HookwrightError
from hookwright.simulation.workers import Workers
from hookwright.spec.hook_set import HookSet
from hookwright.suites.comparison import compare, pair_up
from hookwright.suites.plans import plan_from_hook_set
from hookwright.suites.reports import CaseComparison, CaseReport, PersonalVerdict, SuiteTotals

_MOST_KEPT = 200
_NO_CASES = SuiteTotals(
    passed=0, failed=0, undecided=0, runs=0, flips=0, never_fired=[], never_rejected=[]
)


class ComparisonTotals(TypedDict):
    total: int
    changed: int
    undecided: int


class StoredComparison(ComparisonTotals):
    cases: list[CaseComparison]  # the first of those that changed


class FailedComparison(StoredComparison):
    error: str


class StoredCoverage(TypedDict):
    changes: list[CoverageChange]
    error: str | None  # why it could not be measured


class ReviewChecks(SuiteTotals):
    cases: list[CaseReport]  # the first of those that did not pass, or that a person judged
    gate: CheckReport
    comparison: StoredComparison
    coverage: StoredCoverage


def review_checks(
    before: HookSet,
    after: HookSet,
    verdicts: Mapping[str, PersonalVerdict],
    workers: Workers,
    known_coverage: StoredCoverage | None = None,
) -> ReviewChecks:
    gate = Gate([after], partial(plan_from_hook_set, after), workers, verdicts=verdicts)
    for _ in gate:
        pass
    report = gate.result.as_json()
    # Failures first, so that a person's verdicts on many cases cannot crowd them out.
    cases = sorted(report["cases"], key=lambda case: case["passed"])
    report["cases"] = []
    report["findings"] = report["findings"][:_MOST_KEPT]
    for finding in (*report["findings"], *report["accepted"]):
        finding["cases"] = []
    return {
        **(report["tests"] or _NO_CASES),
        "cases": cases[:_MOST_KEPT],
        "gate": report,
        "comparison": _comparison(before, after, workers),
        "coverage": known_coverage or _coverage(before, after, workers),
    }


def comparison_totals(cases: list[CaseComparison]) -> ComparisonTotals:
    return {
        "total": len(cases),
        "changed": sum(bool(case["changes"]) for case in cases),
        "undecided": sum(bool(case["undecided"]) for case in cases),
    }


def _comparison(before: HookSet, after: HookSet, workers: Workers) -> StoredComparison:
    try:
        pairings = pair_up(plan_from_hook_set(before), plan_from_hook_set(after))
    except HookwrightError as error:
        return FailedComparison(**comparison_totals([]), cases=[], error=str(error))
    cases = list(compare(pairings, workers))
    changed = [case for case in cases if case["changes"]]
    return {**comparison_totals(cases), "cases": changed[:_MOST_KEPT]}


def _coverage(before: HookSet, after: HookSet, workers: Workers) -> StoredCoverage:
    # Nobody has asked for the thousands of requests that a model would get.
    without_model = Workers(workers.sandbox, workers=workers.workers)
    try:
        before, after = before.require_readable(), after.require_readable()
        return {"changes": coverage_changes(before, after, without_model), "error": None}
    except HookwrightError as error:
        return {"changes": [], "error": str(error)}
