import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name, load_documents
from hookwright.cli.output import say, show_json


def command(
    paths: targets.Paths,
    target: targets.Targets,
    name: Name = None,
    prune: targets.Prune = False,
    all_fields: targets.AllFields = False,
    delete: targets.Delete = None,
    accept_dropped: targets.AcceptDropped = None,
    output: targets.Format = "text",
) -> None:
    """Show what a push would change, and write nothing."""
    from hookwright.agent_api.client import Client
    from hookwright.deploy.plan import Planner
    from hookwright.deploy.report import plan_json

    chosen = targets.read_targets(target)
    options = targets.read_options(prune, all_fields, delete, accept_dropped)
    with Client() as client:
        plans = Planner(load_documents(paths, name), options).plan(client, chosen)
    if output == "json":
        show_json({"targets": [plan_json(plan) for plan in plans]})
    else:
        targets.show_plans(plans)
    if any(plan.unagreed_losses for plan in plans):
        say("This plan removes hooks, so the push will need --prune.")
    raise typer.Exit(any(plan.error or plan.objections for plan in plans))
