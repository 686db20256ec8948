"""`hookwright discover`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from hookwright.agent_api.address import ARM
from hookwright.cli.output import one_line, say, show, show_json
from hookwright.cli.targets import Format
from hookwright.errors import HookwrightError
from hookwright.spec.project import PROJECT_FILE
from hookwright.spec.writing import write_text


def command(
    resource_id: Annotated[str | None, typer.Argument(help="Look up this agent alone.")] = None,
    check: Annotated[bool, typer.Option("--check", help="Test the connection to each.")] = False,
    arm: Annotated[str, typer.Option(help="Resource Manager, or an emulator.")] = ARM,
    to: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help=f"Write a {PROJECT_FILE} that lists them in this folder."),
    ] = None,
    env: Annotated[
        list[str] | None,
        typer.Option(help="With --to: an environment to list, in the order of deploying."),
    ] = None,
    output: Format = "text",
) -> None:
    """List the agents that your Azure sign-in can see, with their endpoints."""
    from hookwright.agent_api.client import Client, at_once
    from hookwright.agent_api.discovery import discover, look_up

    if env and to is None:
        raise HookwrightError("--env orders the environments of the file that --to writes.")
    if to and (to / PROJECT_FILE).exists():
        raise HookwrightError(f"{to / PROJECT_FILE} exists. Add the endpoints to it by hand.")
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
    if to and found:
        from hookwright.deploy.project_file import project_text

        text, left_out = project_text(found, env or [])
        write_text(to / PROJECT_FILE, text)
        for reason in left_out:
            say(one_line(f"Left out {reason}"))
        say(f"Wrote {to / PROJECT_FILE}.")
    raise typer.Exit((check and any(problems)) or bool(to and not found))
