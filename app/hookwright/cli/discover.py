from dataclasses import asdict
from typing import Annotated

import typer

from hookwright.agent_api.address import ARM
from hookwright.cli.output import say, show, show_json
from hookwright.cli.targets import Format


def command(
    resource_id: Annotated[str | None, typer.Argument(help="Look up this agent alone.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Test the connection to each.")] = False,
    arm: Annotated[str, typer.Option(help="Resource Manager, or an emulator.")] = ARM,
    output: Format = "text",
) -> None:
    """List the agents that your Azure sign-in can see, with their endpoints."""
    from hookwright.agent_api.client import Client, at_once
    from hookwright.agent_api.discovery import discover, look_up

    with Client() as client:
        manager = client.resource_manager(arm)
        found = [look_up(manager, resource_id)] if resource_id else discover(manager)
        problems = at_once(
            lambda each: each.problem or (client.agent(each.url).obstacle() if check else ""), found
        )
    if output == "json":
        rows = zip(found, problems, strict=True)
        show_json({"agents": [asdict(each) | {"problem": problem} for each, problem in rows]})
    else:
        width = max((len(each.name) for each in found), default=0)
        for each, problem in zip(found, problems, strict=True):
            show(f"{each.name:{width}}  {each.power_state:8} {each.environment:10} {each.url}")
            if problem:
                show(f"  {problem}")
    if not found:
        say("No agent was found. Check the tenant with `az account show`; listing needs Reader.")
    raise typer.Exit(check and any(problems))
