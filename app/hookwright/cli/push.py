"""`hookwright push`."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from uuid import uuid4

import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name
from hookwright.cli.output import one_line, say, show

if TYPE_CHECKING:
    from hookwright.agent_api.client import Client
    from hookwright.deploy.plan import Planner
    from hookwright.deploy.records import Delivery, PushTarget, TargetPlan

History = Mapping[str, Sequence["Delivery"]]


def command(
    paths: targets.Paths,
    target: targets.Targets = None,
    env: targets.Environments = None,
    name: Name = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Do not ask. Never implies --prune or --force.")
    ] = False,
    prune: targets.Prune = False,
    force: targets.Force = False,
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
    from hookwright.cli import deploying
    from hookwright.deploy import report
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.records import PushOptions

    options = PushOptions(
        prune=prune,
        force=force,
        all_fields=all_fields,
        delete=tuple(delete or ()),
        accept_dropped=tuple(accept_dropped or ()),
    )
    planner, chosen = deploying.prepare(paths, name, target, env, options)
    deploying.refuse(text for each in chosen for text in planner.objections(each.environment))
    journal_file = JournalFile(journal)
    with Client() as client:
        deliveries = _deliveries(planner, client, chosen, journal_file.by_target(), resume)
        pending = [each.plan for each in deliveries if not each.is_good]
        if pending:
            deploying.show_lines(report.plan_lines(pending))
        deploying.refuse(objection for plan in pending for objection in plan.objections)
        deploying.refuse(deploying.missing_consent(pending))
        if not yes:
            _confirm(pending)
        exit_code = deploying.deliver(client, deliveries, journal_file)
    if exit_code:
        say(_next_step(deliveries, None if target else paths[0], journal))
    raise typer.Exit(exit_code)


def _deliveries(
    planner: "Planner",
    client: "Client",
    chosen: Sequence["PushTarget"],
    history: History,
    resume: bool,
) -> list["Delivery"]:
    """One for each target, in the targets' order."""
    from hookwright.cli.deploying import plan_each
    from hookwright.deploy.records import Delivery

    deliveries = {}
    for target in chosen:
        digest = planner.digest(target.environment)
        if begun := _begun(target, history.get(target.url, ()), digest, resume):
            begun.plan.target = target
            deliveries[target.url] = begun
    to_plan = [
        target
        for target in chosen
        if target.url not in deliveries or deliveries[target.url].needs_new_plan
    ]
    plans = plan_each(
        lambda each: planner.plan_target(client, each, history.get(each.url, ())), to_plan
    )
    for plan in plans:
        if begun := deliveries.get(plan.target.url):
            deliveries[plan.target.url] = begun.replanned(plan)
        else:
            digest = planner.digest(plan.target.environment)
            deliveries[plan.target.url] = Delivery(plan=plan, digest=digest)
    ordered = [deliveries[target.url] for target in chosen]
    _put_in_one_run(ordered)
    return ordered


def _put_in_one_run(deliveries: Sequence["Delivery"]) -> None:
    """A rollback undoes one run. Only a resume of the very same push continues an earlier one."""
    content = json.dumps([(each.plan.target.url, each.digest) for each in deliveries])
    signature = hashlib.sha256(content.encode()).hexdigest()[:12]
    earlier = (each.run for each in deliveries if each.run.startswith(signature))
    run = next(earlier, f"{signature}-{uuid4().hex}")
    for each in deliveries:
        each.run = run


def _begun(
    target: "PushTarget", history: Sequence["Delivery"], digest: str, resume: bool
) -> "Delivery | None":
    """The delivery to take up again, which keeps its record of what was there at first."""
    if not history:
        return None
    last = history[-1]
    if last.digest != digest:
        if last.status == "writing":
            say(f"{target.url}: An earlier push was cut short. What it found stays in the journal.")
        return None
    if resume and last.is_good:
        show(f"{target.url}: stored earlier, and not checked again")
        return last
    # Planning afresh over a push whose end is not known would bury what it found.
    is_open = last.status in ("writing", "unknown")
    if not is_open and not (resume and last.wrote):
        return None
    written = ", ".join(change.name for change in last.written) or "none for certain"
    say(one_line(f"{target.url}: continuing the earlier push. Already written: {written}."))
    return last


def _confirm(plans: Sequence["TargetPlan"]) -> None:
    from hookwright.cli.deploying import refuse

    has_writes = any(plan.writes for plan in plans)
    to_tag = [change for plan in plans for change in plan.changes if change.needs_tags]
    if not has_writes and not to_tag:
        return
    if sys.stdin.isatty():
        if not typer.confirm("Push this plan?", err=True):
            refuse(["You did not confirm."])
    elif has_writes:
        refuse(["There is no terminal to ask at. Add --yes to push this plan."])
    else:
        say("Nothing changes. Add --yes to tag the documents as this hook set's.")
        for change in to_tag:
            change.after = change.before


def _next_step(deliveries: Sequence["Delivery"], project: Path | None, journal: Path) -> str:
    changed = [each.plan.target.url for each in deliveries if each.wrote]
    if not changed:
        return "Nothing was written."
    # On a target that this push did not change, a rollback would undo an earlier one.
    arguments = [str(project)] if project else [f"--target {url}" for url in changed]
    if journal != targets.JOURNAL:
        arguments.append(f"--journal {journal}")
    undo = f"hookwright rollback {' '.join(arguments)}"
    return f"Run the same push with --resume to continue, or undo it with `{undo}`."
