from typing import Annotated

import typer

from hookwright.cli import targets
from hookwright.cli.output import say
from hookwright.errors import HookwrightError


def command(
    target: targets.Targets,
    force: Annotated[
        bool, typer.Option("--force", help="Also where someone has edited the same hooks since.")
    ] = False,
    journal: targets.Journal = targets.JOURNAL,
) -> None:
    """Put back what the last push found, from its journal."""
    from hookwright.agent_api.client import Client, at_once
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.records import Delivery
    from hookwright.deploy.rollback import plan_rollback

    journal_file = JournalFile(journal)
    history, pushes = journal_file.by_target(), []
    for each in targets.read_targets(target):
        wrote = [d for d in history.get(each.url, ()) if d.wrote and not d.is_rollback]
        if not wrote:
            raise HookwrightError(
                f"{journal} records no push that changed {each.url}. "
                "Run this in the folder that push ran in, or name its journal with --journal."
            )
        pushes.append(wrote[-1])
        say(f"{each.url}: undoing the push of {wrote[-1].at:%Y-%m-%d %H:%M} UTC")
    with Client() as client:
        plans = at_once(lambda push: plan_rollback(client, push, force), pushes)
        targets.show_plans(plans)
        targets.refuse(
            [f"{loss} Add --force to allow it." for p in plans for loss in p.unagreed_losses]
        )
        if not any(plan.writes or plan.error for plan in plans):
            say("Everything is already as the last push found it.")
        deliveries = [Delivery(plan=plan, is_rollback=True) for plan in plans]
        raise typer.Exit(not targets.deliver(client, deliveries, journal_file))
