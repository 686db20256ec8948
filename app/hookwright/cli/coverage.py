"""`hookwright coverage`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer

from hookwright.catalogue import Names
from hookwright.cli.inputs import Unconfined, load_documents
from hookwright.cli.output import one_line, show, show_json
from hookwright.cli.progress import Progress
from hookwright.coverage.cells import COLUMNS, heat_map, services_by_need
from hookwright.coverage.measuring import CoverageOptions, CoverageRun
from hookwright.coverage.reports import CoverageCounts, CoverageReport, is_stopped
from hookwright.errors import HookwrightError
from hookwright.llm import model_from_environment
from hookwright.sandbox import Sandbox
from hookwright.simulation.clock import read_time
from hookwright.simulation.steps import RunMode
from hookwright.simulation.workers import Workers
from hookwright.suites.authoring import add_cases

_SERVICES_SHOWN = 12
_COMMANDS_SHOWN = 5


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files or folders.")],
    all_operations: Annotated[
        bool, typer.Option("--all", help="Run every read and change, not a fixed sample.")
    ] = False,
    format: Annotated[
        Literal["text", "json", "cases"],
        typer.Option(help="How to print. `cases` writes the gaps as a suite."),
    ] = "text",
    env: Annotated[str | None, typer.Option(help="By default, the last environment.")] = None,
    agent: Annotated[str | None, typer.Option(help="The custom agent, of several.")] = None,
    mode: Annotated[RunMode, typer.Option(help="The agent's run mode.")] = "review",
    now: Annotated[str | None, typer.Option(help="The time that scripts see.")] = None,
    name: Annotated[str, typer.Option(help="The name of each resource.")] = Names.name,
    group: Annotated[str, typer.Option(help="Its resource group.")] = Names.group,
    namespace: Annotated[str, typer.Option(help="Its Kubernetes namespace.")] = Names.namespace,
    host: Annotated[str, typer.Option(help="Its host.")] = Names.host,
    use_model: Annotated[
        bool, typer.Option("--model", help="Have the model judge prompts: thousands of requests.")
    ] = False,
    unconfined: Unconfined = False,
) -> None:
    """Measure what hooks do to real tools' operations. No command is run."""
    hook_set = load_documents(paths)
    model = model_from_environment() if use_model else None
    if use_model and model is None:
        raise HookwrightError("--model needs a model, and none is configured.")
    names = Names(name, group, namespace, host)
    clock = read_time(now) if now else None
    options = CoverageOptions(agent, env, mode, clock, names, all_operations)
    with Sandbox(unconfined=unconfined) as sandbox, Progress() as progress:
        run = CoverageRun(hook_set, options, Workers(sandbox, model))
        for done in run:
            progress.update("Operations", done, run.total)
    report = run.report()

    if format == "json":
        show_json(report)
    elif format == "cases":
        show(_gaps_as_suite(report))
    else:
        show("\n".join(_lines(report)))


def _gaps_as_suite(report: CoverageReport) -> str:
    groups = [group for row in heat_map(report).values() for cell in row for group in cell.groups]
    gaps = [case for group in groups if group.outcome != group.expected for case in group.cases]
    return add_cases("", gaps).rstrip("\n")


def _lines(report: CoverageReport) -> Iterator[str]:
    services = services_by_need(report)
    shown = {service: report["services"][service] for service in services[:_SERVICES_SHOWN]}
    yield _row("Stopped", list(COLUMNS))
    for label, counts in ({"All services": report["effects"]} | shown).items():
        yield _row(label, [_share(counts[effect]) for effect in COLUMNS])
    yield f"and {len(services) - len(shown)} more services, with no more gaps each than these"
    yield ""
    yield _row("Through", ["destroy"])
    for tool, totals in report["tools"].items():
        yield _row(tool, [f"{totals['stopped']}/{totals['total']}"])

    operations = report["operations"]
    missed = [each for each in operations if each["effect"] == "destroy" and not is_stopped(each)]
    held = [each for each in operations if each["effect"] == "read" and is_stopped(each)]
    for heading, listed in (("Destructive, and not stopped", missed), ("Reads held", held)):
        if listed:
            yield f"\n{heading}:"
            step = max(len(listed) // _COMMANDS_SHOWN, 1)
            evenly_spaced = listed[::step]
            for each in evenly_spaced[:_COMMANDS_SHOWN]:
                yield f"    {each['tool']}: {one_line(each['command']):.150}"
            if more := listed[_COMMANDS_SHOWN:]:
                yield f"    and {len(more):,} more"
    yield ""
    yield from map(one_line, (*report["left_out"], *report["caveats"], report["summary"]))


def _row(label: str, cells: list[str]) -> str:
    return f"{label:<26}" + "".join(f"{cell:>11}" for cell in cells)


def _share(counts: CoverageCounts) -> str:
    return f"{counts['stopped']}/{counts['total']}" if counts["total"] else "-"
