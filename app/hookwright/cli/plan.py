"""`hookwright plan`."""

from typing import Annotated, Literal

import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name, load_documents
from hookwright.cli.output import say, show_json


def command(
    paths: targets.Paths,
    target: targets.Targets = None,
    env: targets.Environments = None,
    name: Name = None,
    prune: targets.Prune = False,
    force: targets.Force = False,
    all_fields: targets.AllFields = False,
    delete: targets.Delete = None,
    accept_dropped: targets.AcceptDropped = None,
    journal: targets.Journal = targets.JOURNAL,
    output: Annotated[
        Literal["text", "json", "markdown"],
        typer.Option("--format", help="Markdown suits a pull request."),
    ] = "text",
) -> None:
    """Show what a push would change, and write nothing."""
    from hookwright.agent_api.client import Client
    from hookwright.cli.deploying import plan_each, show_lines
    from hookwright.deploy import report
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.plan import Planner
    from hookwright.deploy.records import PushOptions
    from hookwright.deploy.waves import check_order

    hook_set = load_documents(paths, name)
    chosen = targets.choose_targets(hook_set, target, env)
    check_order(each.environment for each in chosen)
    options = PushOptions(
        prune=prune,
        force=force,
        all_fields=all_fields,
        delete=tuple(delete or ()),
        accept_dropped=tuple(accept_dropped or ()),
    )
    planner = Planner(hook_set, options, targets.identity_of(hook_set, paths, name))
    history = JournalFile(journal).by_target()
    with Client() as client:
        plans = plan_each(
            lambda each: planner.plan_target(client, each, history.get(each.url, ())), chosen
        )
    if output == "json":
        show_json({"targets": [report.plan_json(plan) for plan in plans]})
    else:
        show_lines(report.plan_lines(plans) if output == "text" else report.plan_markdown(plans))
    if any(plan.unagreed_losses for plan in plans):
        say("This plan removes hooks or rules, so the push will need --prune.")
    if any(plan.unagreed_overwrites for plan in plans):
        say("This plan overwrites what others wrote, so the push will need --force.")
    raise typer.Exit(any(plan.error or plan.objections for plan in plans))
