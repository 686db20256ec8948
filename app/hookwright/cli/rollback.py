"""`hookwright rollback`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hookwright.cli import targets
from hookwright.cli.output import say
from hookwright.errors import HookwrightError
from hookwright.plurals import counted

if TYPE_CHECKING:
    from hookwright.deploy.records import Delivery, PushTarget, SetIdentity


def command(
    folder: targets.ProjectFolder = None,
    target: targets.Targets = None,
    env: targets.Environments = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also where someone has edited the same hooks since.")
    ] = False,
    earlier: Annotated[
        bool,
        typer.Option("--earlier", help="If the last push failed unwritten, undo the one before."),
    ] = False,
    journal: targets.Journal = targets.JOURNAL,
) -> None:
    """Put back what the last push found, from its journal."""
    from hookwright.agent_api.client import Client
    from hookwright.cli import deploying
    from hookwright.deploy import report
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.records import Delivery
    from hookwright.deploy.rollback import plan_rollback

    hook_set = targets.load_project(folder, is_needed=bool(env or not target))
    chosen = targets.choose_targets(hook_set, target, env)
    identity = targets.identity_of(hook_set, [folder or Path()]) if hook_set else None
    journal_file = JournalFile(journal)
    tried = _pushes(chosen, journal_file.by_target(), identity)
    pushes = {push.plan.target.url: push for push in tried if push.wrote}
    unchanged = [each.url for each in chosen if each.url not in pushes]
    if unchanged and (target or not pushes):
        raise HookwrightError(
            f"{journal} records no push that changed {unchanged[0]}. "
            "Run this in the folder that push ran in, or name its journal with --journal."
        )
    if not target and not earlier:
        _require_last_push_wrote(tried)
    undone = list(pushes.values()) if target else _of_last_command(list(pushes.values()))
    for when in sorted({f"{push.at:%Y-%m-%d %H:%M}" for push in undone}):
        say(f"Undoing the push of {when} UTC.")
    if left_alone := len(chosen) - len(undone):
        say(f"Left alone: {counted(left_alone, 'target')} that it did not change.")

    with Client() as client:
        plans = deploying.plan_each(lambda push: plan_rollback(client, push, force), undone)
        deploying.show_lines(report.plan_lines(plans, is_in_waves=False))
        deploying.refuse(deploying.missing_consent(plans))
        if not any(plan.writes or plan.error for plan in plans):
            say("Everything is already as the last push found it.")
        deliveries = [Delivery(plan=plan, purpose="rollback") for plan in plans]
        raise typer.Exit(deploying.deliver(client, deliveries, journal_file))


def _pushes(
    chosen: Sequence["PushTarget"],
    history: Mapping[str, Sequence["Delivery"]],
    identity: "SetIdentity | None",
) -> list["Delivery"]:
    """Each target's oldest first. With an identity, other hook sets' pushes are passed over."""
    return [
        delivery
        for target in chosen
        for delivery in history.get(target.url, ())
        if delivery.purpose == "push"
        and (identity is None or identity.may_include(delivery.plan.identity))
    ]


def _require_last_push_wrote(pushes: Sequence["Delivery"]) -> None:
    """Someone who rolls back after a failed push does not mean to undo the good one before it."""
    last_run = max(pushes, key=lambda push: push.at).run
    last = [push for push in pushes if push.run == last_run]
    if not any(push.wrote for push in last) and not all(push.is_good for push in last):
        raise HookwrightError(
            "The last push failed before it wrote anything, so it left nothing to roll back. "
            "To undo the push before it, add --earlier."
        )


def _of_last_command(pushes: list["Delivery"]) -> list["Delivery"]:
    """A push that changed only prod must not take dev back to the push before it."""
    last_run = max(pushes, key=lambda push: push.at).run
    if not last_run:
        raise HookwrightError(
            "The journal does not show which targets the last push changed. "
            "Name them with --target."
        )
    return [push for push in pushes if push.run == last_run]
