"""What `disable` and `enable` share."""

from collections.abc import Sequence
from contextlib import suppress
from getpass import getuser
from pathlib import Path

from hookwright.agent_api.client import Client
from hookwright.agent_api.errors import AgentError
from hookwright.cli import deploying
from hookwright.deploy.journal_file import JournalFile
from hookwright.deploy.records import Delivery, PushTarget, TargetPlan
from hookwright.deploy.switch import Switch
from hookwright.deploy.switching import plan_switch


def switch(hook: str, reason: str | None, targets: Sequence[PushTarget], journal: Path) -> int:
    """Off with a reason, and on without. A target that fails holds up no other."""

    def plan(target: PushTarget) -> TargetPlan:
        off = None if reason is None else Switch(hook=hook, reason=reason, by=_who(client, target))
        return plan_switch(client, target, hook, off)

    def describe(delivery: Delivery) -> str:
        if not delivery.is_good:
            return deploying.status_word(delivery)
        state = "on" if reason is None else "off"
        return f"{hook} is switched {state}" if delivery.wrote else f"{hook} was already {state}"

    with Client() as client:
        plans = deploying.plan_each(plan, targets)
        deliveries = [Delivery(plan=each, purpose="switch") for each in plans]
        return deploying.deliver(client, deliveries, JournalFile(journal), describe)


def _who(client: Client, target: PushTarget) -> str:
    with suppress(AgentError):  # The plan reports a failed sign-in.
        if signed_in := client.agent(target.url).signed_in_as():
            return signed_in
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return getuser()
    return "someone"
