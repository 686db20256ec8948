import logging
from collections.abc import Iterator
from typing import Annotated, Literal

import typer

from hookwright.cli.output import show
from hookwright.errors import HookwrightError
from hookwright.llm import model_from_environment
from hookwright.sandbox import Sandbox, Script, confinement

# What is `absent` is optional, and only what has `failed` makes the exit code 1.
Line = tuple[Literal["ok", "absent", "failed"], str, str]


def command(
    judge: Annotated[
        bool, typer.Option("--judge", help="Also put 24 labelled cases to the model.")
    ] = False,
    azure: Annotated[bool, typer.Option(help="Try to get a token for the agent API.")] = True,
) -> None:
    """Check the sandbox, jq, the model and the Azure sign-in."""
    has_failed = False
    for lines in (_scripts(), _model(judge), _azure() if azure else ()):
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
            report = check_judge(model)
            misses = "".join(f"\n{'':<18}{how}: {name}" for name, how in report.misses)
            yield "ok" if report.beats_chance else "failed", "judge", report.text + misses
    except HookwrightError as error:
        yield "failed", "model", str(error)


def _azure() -> Iterator[Line]:
    from hookwright.agent_api.credentials import Tokens
    from hookwright.agent_api.errors import AzureSignInError
    from hookwright.spec.curl import TOKEN_AUDIENCE

    # It would log a page on each credential that it tried.
    logging.getLogger("azure.identity").setLevel(logging.ERROR)
    try:
        Tokens().get(TOKEN_AUDIENCE)
    except AzureSignInError as error:
        yield "absent", "azure", str(error)
    else:
        yield "ok", "azure", f"Signed in, with a token for {TOKEN_AUDIENCE}."
