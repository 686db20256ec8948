"""What the commands that speak to agents share."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookwright.agent_api.address import endpoint
from hookwright.cli.output import say, show
from hookwright.errors import HookwrightError

if TYPE_CHECKING:
    from hookwright.agent_api.client import Client
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.records import Delivery, PushOptions, PushTarget, TargetPlan

JOURNAL = Path(".hookwright/journal.jsonl")

Paths = Annotated[list[Path], typer.Argument(help="Hook files, or folders of them.")]
Targets = Annotated[
    list[str],
    typer.Option(help="An agent's endpoint, or ENVIRONMENT=URL to put it in a wave. Repeatable."),
]
Prune = Annotated[bool, typer.Option("--prune", help="Allow an event to end with fewer hooks.")]
AllFields = Annotated[
    bool,
    typer.Option("--all-fields", help="Also an existing agent's instructions, tools and tags."),
]
Delete = Annotated[list[str] | None, typer.Option(help="An agent-level hook to delete.")]
AcceptDropped = Annotated[
    list[str] | None,
    typer.Option(help="A setting, such as failMode, that you accept the service does not keep."),
]
Journal = Annotated[Path, typer.Option(help="Where push records what was there before.")]
Format = Annotated[Literal["text", "json"], typer.Option("--format")]


def read_targets(given: Sequence[str]) -> list["PushTarget"]:
    from hookwright.deploy.records import PushTarget

    targets: dict[str, PushTarget] = {}
    for each in given:
        labelled = re.fullmatch(r"([\w.-]+)=(.*)", each)
        environment, url = labelled.groups() if labelled else ("", each)
        target = PushTarget(url=endpoint(url), environment=environment)
        if targets.setdefault(target.url, target) != target:
            raise HookwrightError(f"{target.url} is given in two environments. Choose one.")
    return list(targets.values())


def read_options(
    prune: bool, all_fields: bool, delete: list[str] | None, accept_dropped: list[str] | None
) -> "PushOptions":
    from hookwright.deploy.records import PushOptions

    return PushOptions(
        prune=prune,
        all_fields=all_fields,
        delete=tuple(delete or ()),
        accept_dropped=tuple(accept_dropped or ()),
    )


def show_plans(plans: Sequence["TargetPlan"]) -> None:
    from hookwright.deploy.apply import in_waves
    from hookwright.deploy.report import plan_lines

    waves = in_waves(plans, lambda plan: plan.target.environment)
    for number, wave in enumerate(waves, 1):
        if len(waves) > 1:
            show(f"Wave {number} of {len(waves)}")
        for plan in wave:
            show("\n".join(plan_lines(plan)))


def refuse(reasons: Sequence[str]) -> None:
    if reasons:
        say("\n".join([*dict.fromkeys(reasons), "Refused. Nothing was written."]))
        raise typer.Exit(1)


def deliver(client: "Client", deliveries: Sequence["Delivery"], journal: "JournalFile") -> bool:
    """Rolls out, printing each target's end as it comes."""
    from hookwright.deploy.apply import roll_out
    from hookwright.deploy.report import difference_lines, label

    class Narrator:
        def record(self, delivery: "Delivery") -> None:
            journal.record(delivery)
            status = f"{label(delivery.plan.target)}: {delivery.status.replace('_', ' ')}"
            if delivery.status == "writing":
                return say(status)
            found = [each for listed in delivery.unmet().values() for each in listed]
            head = f"{status}. {delivery.message}" if delivery.message else status
            return show("\n".join([head, *difference_lines(found)]))

    all_stored = roll_out(client, deliveries, Narrator())
    for each in deliveries:
        if each.status == "waiting":
            show(f"{label(each.plan.target)}: not started, since an earlier wave went wrong")
    return all_stored
