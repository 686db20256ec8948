import sys
from typing import TYPE_CHECKING, Annotated

import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name, load_documents
from hookwright.cli.output import say, show

if TYPE_CHECKING:
    from hookwright.deploy.records import Delivery


def command(
    paths: targets.Paths,
    target: targets.Targets,
    name: Name = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask. Never implies --prune.")] = False,
    prune: targets.Prune = False,
    all_fields: targets.AllFields = False,
    delete: targets.Delete = None,
    accept_dropped: targets.AcceptDropped = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Continue the same push where it did not end well.")
    ] = False,
    journal: targets.Journal = targets.JOURNAL,
) -> None:
    """Plan, ask, write, and read back until the target agrees."""
    from hookwright.agent_api.client import Client
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.plan import Planner
    from hookwright.deploy.records import Delivery

    chosen = targets.read_targets(target)
    options = targets.read_options(prune, all_fields, delete, accept_dropped)
    planner = Planner(load_documents(paths, name), options)
    targets.refuse(planner.objections)
    journal_file = JournalFile(journal)
    history = journal_file.by_target()
    last = {each.url: history[each.url][-1] for each in chosen if each.url in history}
    begun = _begun(last, planner.digest, resume)
    with Client() as client:
        plans = planner.plan(client, [each for each in chosen if each.url not in begun])
        deliveries = [*begun.values(), *(Delivery(plan=p, digest=planner.digest) for p in plans)]
        pending = [each.plan for each in deliveries if not each.is_good]
        targets.show_plans(pending)
        targets.refuse([objection for plan in pending for objection in plan.objections])
        targets.refuse(
            [f"{loss} Add --prune to allow it." for p in pending for loss in p.unagreed_losses]
        )
        if any(plan.writes for plan in pending) and not yes:
            _confirm()
        if not targets.deliver(client, deliveries, journal_file):
            say(_next_step(deliveries))
            raise typer.Exit(1)


def _begun(last: dict[str, "Delivery"], digest: str, resume: bool) -> dict[str, "Delivery"]:
    """The deliveries to take up again. They keep their record of what was there at first."""
    same = {url: each for url, each in last.items() if each.digest == digest}
    # Planning afresh over a push whose end is not known would bury what it found.
    begun = {url: each for url, each in same.items() if each.status in ("writing", "unknown")}
    if resume:
        begun = {url: each for url, each in same.items() if each.wrote or each.is_good}
    for url, each in last.items():
        if url in begun and each.is_good:
            show(f"{url}: stored earlier, and not checked again")
        elif url not in begun and each.status == "writing":
            say(f"{url}: An earlier push was cut short. What it found stays in the journal.")
    return begun


def _next_step(deliveries: list["Delivery"]) -> str:
    # On a target that this push did not change, a rollback would undo an earlier one.
    if changed := " ".join(f"--target {each.plan.target.url}" for each in deliveries if each.wrote):
        return f"Continue with `push --resume`, or undo with `hookwright rollback {changed}`."
    return "Nothing was written."


def _confirm() -> None:
    if not sys.stdin.isatty():
        targets.refuse(["There is no terminal to ask at. Add --yes to push this plan."])
    if not typer.confirm("Push this plan?", err=True):
        targets.refuse(["You did not confirm."])
