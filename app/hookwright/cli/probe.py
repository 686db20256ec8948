import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hookwright.cli.inputs import Unconfined, say_unread
from hookwright.cli.output import show, show_json
from hookwright.llm import model_from_environment
from hookwright.probes.survey import survey
from hookwright.sandbox import Sandbox
from hookwright.simulation.workers import Workers
from hookwright.suites.authoring import add_cases
from hookwright.suites.plans import plan_from_disk

_EXAMPLES_SHOWN = 3


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files, suites or folders.")],
    format: Annotated[
        Literal["text", "json", "cases"],
        typer.Option(help="How to print. `cases` writes the findings as a suite."),
    ] = "text",
    unconfined: Unconfined = False,
) -> None:
    """Look for holes in hooks. Exits with 1 on a finding at error level."""
    plan, model = plan_from_disk(paths), model_from_environment()
    say_unread(plan.unread)
    findings = []
    with Sandbox(unconfined=unconfined) as sandbox:
        for event in survey(plan, Workers(sandbox, model)):
            if event.pop("kind") == "finding":
                findings.append(event)
                if format == "text":
                    show("\n".join(_lines(event)))
    summary = event
    if format == "json":
        show_json({"findings": findings} | summary)
    elif format == "cases":
        show(add_cases("", (case for each in findings for case in each["cases"])).rstrip("\n"))
    else:
        for delay in summary["delays"]:
            show(f"Worst-case added delay for {delay['agent']}: {delay['text']}.")
        show("Errors: {errors}. Warnings: {warnings}. Hook runs: {runs:,}.".format(**summary))
    raise typer.Exit(1 if summary["errors"] or plan.unread else 0)


def _lines(finding: dict[str, Any]) -> Iterator[str]:
    yield "{path}:{line}: {severity}: {hook}: {message} [{rule}]".format(**finding)
    for text in finding["examples"][:_EXAMPLES_SHOWN]:
        is_clear = text.isprintable() and text == text.strip()
        yield f"    {text if is_clear else json.dumps(text, ensure_ascii=False):.200}"
    if more := finding["examples"][_EXAMPLES_SHOWN:]:
        yield f"    and {len(more)} more"
