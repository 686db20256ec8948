"""Turns a job's events into the pieces of HTML that fill the Tests pane."""

from collections import Counter
from collections.abc import Iterable, Iterator

from hookwright.catalogue import Names
from hookwright.coverage.cells import COLUMNS, heat_map
from hookwright.jobs.events import (
    CheckEvent,
    ComparisonEvent,
    CoverageEvent,
    PlanEvent,
    ProbeEvent,
    ProgressEvent,
    SuiteEvent,
)
from hookwright.web.filters import macros
from hookwright.web.rendering import templates
from hookwright.web.streaming import in_batches

# A page with more rows than this of one sort is slow, and no more telling.
_MOST_ROWS = 300

templates.globals.update(production_names=Names())


class _RowLimit:
    """Counts each sort of row apart, so that passes cannot crowd out failures."""

    def __init__(self) -> None:
        self._seen = Counter[object]()

    def admits(self, sort: object) -> bool:
        self._seen[sort] += 1
        return self._seen[sort] <= _MOST_ROWS

    @property
    def seen(self) -> int:
        return self._seen.total()

    @property
    def unlisted(self) -> int:
        return sum(max(count - _MOST_ROWS, 0) for count in self._seen.values())


def of_tests(events: Iterable[SuiteEvent]) -> Iterator[str]:
    def pieces() -> Iterator[tuple[str, str]]:
        plan: PlanEvent
        rows = _RowLimit()
        own_verdicts: set[str] = set()
        for event in events:
            if event["kind"] == "plan":
                plan = event
                yield _html("tests_frame", plan["columns"]), ""
            elif event["kind"] == "case":
                case = event["case"]
                own_verdicts.update(question["key"] for question in case["answered"])
                is_listed = rows.admits(case["passed"])
                row = _html("tests_case", case, plan["columns"]) if is_listed else ""
                yield row, _html("progress", "Cases", rows.seen, plan["total"])
            else:
                yield "", _html("tests_summary", event["report"], rows.unlisted, len(own_verdicts))

    return in_batches(pieces())


def of_comparison(events: Iterable[ComparisonEvent]) -> Iterator[str]:
    def pieces() -> Iterator[tuple[str, str]]:
        rows, done, total = _RowLimit(), 0, 0
        for event in events:
            if event["kind"] == "plan":
                total = event["total"]
                yield _html("list_frame"), ""
            elif event["kind"] == "case":
                case, done = event["case"], done + 1
                is_telling = bool(case["changes"] or case["undecided"])
                is_listed = is_telling and rows.admits(bool(case["changes"]))
                row = _html("comparison_case", case) if is_listed else ""
                yield row, _html("progress", "Cases", done, total)
            else:
                yield "", _html("comparison_summary", event["report"], rows.unlisted)

    return in_batches(pieces())


def of_probes(events: Iterable[ProbeEvent]) -> Iterator[str]:
    rows = _RowLimit()
    yield _html("list_frame")
    for event in events:
        if event["kind"] == "progress":
            yield _progress(event)
        elif event["kind"] == "summary":
            yield _html("probes_summary", event["report"], rows.unlisted)
        elif rows.admits(event["finding"]["severity"]):
            yield _html("probes_finding", event["finding"])


def of_gate(events: Iterable[CheckEvent]) -> Iterator[str]:
    yield _html("list_frame")
    for event in events:
        if event["kind"] == "progress":
            yield _progress(event)
        else:
            yield _html("gate_summary", event["report"], _MOST_ROWS)


def of_coverage(events: Iterable[CoverageEvent]) -> Iterator[str]:
    yield _html("list_frame")
    for event in events:
        if event["kind"] == "progress":
            yield _progress(event)
        else:
            report = event["report"]
            rows = heat_map(report)
            yield _html("summary", report, COLUMNS, rows, template="workbench/coverage.html")


def _progress(event: ProgressEvent) -> str:
    return _html("progress", event["doing"], event["done"], event["total"])


def _html(macro: str, *values: object, template: str = "workbench/results.html") -> str:
    return str(getattr(macros(template), macro)(*values))
