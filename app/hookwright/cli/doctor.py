"""`hookwright doctor`: tries each thing that Hookwright depends on."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import typer

from hookwright.cli.output import show
from hookwright.cli.progress import Progress
from hookwright.errors import HookwrightError
from hookwright.llm import model_from_environment
from hookwright.sandbox import Sandbox, Script, confinement

# What is `absent` is optional, and only what has `failed` makes the exit code 1.
Line = tuple[Literal["ok", "absent", "failed"], str, str]


def command(
    judge: Annotated[
        bool, typer.Option("--judge", help="Also put 24 labelled cases to the model.")
    ] = False,
    azure: Annotated[
        bool | None,
        typer.Option(
            "--azure/--no-azure",
            help="Get a token for the agent API. By default, only if a hookwright.yaml here names "
            "a real agent.",
        ),
    ] = None,
) -> None:
    """Check the sandbox, jq, the model and the Azure sign-in."""
    has_failed = False
    # It would log a page on each credential that it tried.
    logging.getLogger("azure.identity").setLevel(logging.ERROR)
    for lines in (_scripts(), _model(judge), _azure(azure)):
        for status, subject, text in lines:
            show(f"{status:<7}{subject:<9}{text}")
            has_failed |= status == "failed"
    raise typer.Exit(1 if has_failed else 0)


def _scripts() -> Iterator[Line]:
    with Sandbox() as sandbox:
        python, bash, jq = (
            sandbox.run(script, stdin=lambda _: "", attachment="", timeout=20)
            for script in (
                Script("import json", "python"),
                Script("true", "bash"),
                Script("jq --version", "bash"),
            )
        )
    if broken := next((run for run in (python, bash) if run.exit_code != 0), None):
        yield "failed", "sandbox", broken.obstacle or f"A trial script failed. {broken.stderr}"
        return
    yield "ok", "sandbox", confinement().detail
    if jq.exit_code == 0:
        yield "ok", "jq", jq.stdout.strip()
    else:
        yield "absent", "jq", "Scripts that use jq will be undecided until it is installed."


def _model(judge: bool) -> Iterator[Line]:
    from hookwright.judge_check import check_judge, connections

    try:
        if not (model := model_from_environment()):
            advice = "Set HOOKWRIGHT_MODEL_URL and HOOKWRIGHT_MODEL_NAME to judge any prompt."
            yield "failed" if judge else "absent", "model", f"None is configured. {advice}"
            return
        tried = connections(model)
        yield from (("ok" if each.ok else "failed", "model", each.text) for each in tried)
        if judge and all(each.ok for each in tried):
            with Progress() as progress:
                report = check_judge(model, partial(progress.update, "Judging cases"))
            misses = "".join(f"\n{'':<18}{how}: {name}" for name, how in report.misses)
            yield "ok" if report.beats_chance else "failed", "judge", report.text + misses
    except HookwrightError as error:
        yield "failed", "model", str(error)


def _azure(is_wanted: bool | None) -> Iterator[Line]:
    if is_wanted is False:
        return
    try:
        if is_wanted or _names_a_real_agent():
            yield _sign_in()
        else:
            yield "absent", "azure", "Not tried, since no real agent is named here. Add --azure."
    except HookwrightError as error:
        yield "absent", "azure", str(error)


def _names_a_real_agent() -> bool:
    from hookwright.agent_api.address import is_loopback
    from hookwright.spec.disk import read_text
    from hookwright.spec.project import PROJECT_FILE, read_project

    if not Path(PROJECT_FILE).is_file():
        return False
    project = read_project(PROJECT_FILE, read_text(Path(PROJECT_FILE)))
    targets = (target for environment in project.environments for target in environment.targets)
    return not all(map(is_loopback, targets))


def _sign_in() -> Line:
    from hookwright.agent_api.credentials import Tokens
    from hookwright.spec.curl import TOKEN_AUDIENCE

    name = Tokens().signed_in_as(TOKEN_AUDIENCE)
    who = f" as {name}" if name else ""
    return "ok", "azure", f"Signed in{who}, with a token for {TOKEN_AUDIENCE}."
