import json
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from hookwright.cli.inputs import Unconfined, say_unread
from hookwright.cli.output import show
from hookwright.llm import model_from_environment
from hookwright.sandbox import Sandbox
from hookwright.simulation.workers import WORKERS, Workers
from hookwright.suites.plans import plan_from_disk, require_cases
from hookwright.suites.reports import SuiteTotals
from hookwright.suites.results import MOST_REPEATS, Result, run_cases
from hookwright.suites.tally import SuiteTally


def command(
    paths: Annotated[list[Path], typer.Argument(help="`*.test.yaml` files, or folders.")],
    repeat: Annotated[
        int, typer.Option(min=1, max=MOST_REPEATS, help="Run each case N times, and count flips.")
    ] = 1,
    format: Annotated[
        Literal["text", "json", "junit"], typer.Option(help="How to print.")
    ] = "text",
    workers: Annotated[int, typer.Option(min=1, max=64, help="Cases to run at once.")] = WORKERS,
    unconfined: Unconfined = False,
) -> None:
    """Run test suites. Exits with 1 if a case fails or is undecided."""
    plan, model = plan_from_disk(paths), model_from_environment()
    say_unread(plan.unread)
    tally = SuiteTally(require_cases(plan))
    with (
        Sandbox(workers=workers, unconfined=unconfined) as sandbox,
        closing(run_cases(plan, Workers(sandbox, model, workers), repeat)) as finished,
    ):
        results = map(tally.add, finished)
        {"text": _as_text, "json": _as_json, "junit": _as_junit}[format](results, tally)
    raise typer.Exit(1 if tally.as_json()["failed"] else 0)


def _as_text(results: Iterator[Result], tally: SuiteTally) -> None:
    cases = 0
    for result in results:
        cases += 1
        if details := [*result.failures, *result.notes]:
            case = result.case
            show(f"{result.status:<9}  {case.suite}:{case.line}  {case.name}")
            show("\n".join(" " * 11 + line for line in "\n".join(details).split("\n")))
    show("\n".join(_summary(tally.as_json(), cases)))


def _summary(totals: SuiteTotals, cases: int) -> Iterator[str]:
    if hooks := ", ".join(totals["never_fired"]):
        yield f"No case fired: {hooks}"
    if hooks := ", ".join(totals["never_rejected"]):
        yield f"No case was rejected by: {hooks}"
    if (runs := totals["runs"]) > cases:
        flips = totals["flips"]
        yield f"Verdicts flipped in {flips} of {runs} runs ({flips / runs:.0%})."
    undecided = f" ({totals['undecided']} undecided)" if totals["undecided"] else ""
    yield f"{totals['passed']} passed, {totals['failed']} failed{undecided}"


def _as_json(results: Iterator[Result], tally: SuiteTally) -> None:
    """A case to a line and the totals last, so that a long run is never held in memory."""
    show('{"cases": [')
    for result in results:
        case = json.dumps(result.as_json(with_steps=bool(result.failures)), ensure_ascii=False)
        show(f",{case}" if result.index else f" {case}")
    show("], " + json.dumps(tally.as_json(), ensure_ascii=False).removeprefix("{"))


def _as_junit(results: Iterator[Result], _: SuiteTally) -> None:
    from hookwright.suites.junit import junit

    show(junit(results))
