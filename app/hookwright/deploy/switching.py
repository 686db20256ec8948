"""Plans switching one hook off or on, with no other change."""

from hookwright.agent_api.agent import KINDS_WITH_HOOKS, Agent
from hookwright.agent_api.client import Client
from hookwright.agent_api.connection import Body
from hookwright.agent_api.errors import AgentError
from hookwright.deploy.differences import event_named, events_of, with_event, with_handoffs
from hookwright.deploy.records import Change, PushTarget, TargetPlan
from hookwright.deploy.switch import (
    LONGEST_REASON,
    Switch,
    agent_level_hook_off,
    is_on_demand,
    original_hook,
    placeholder_for,
    running_hooks,
    switched_on,
    switches_in,
)
from hookwright.errors import HookwrightError
from hookwright.spec.fields import SCRIPT_BYTES


class _CannotSwitchError(Exception):
    pass


def plan_switch(client: Client, target: PushTarget, hook_id: str, off: Switch | None) -> TargetPlan:
    """With no `off`, it plans to put the hook back."""
    if off and not 0 < len(off.reason.strip()) <= LONGEST_REASON:
        raise HookwrightError(f"Give a reason of 1 to {LONGEST_REASON} characters.")
    plan = TargetPlan(target=target)
    agent = client.agent(target.url)
    try:
        switch = _switch_in_custom_agent if "/" in hook_id else _switch_agent_level_hook
        before, after = switch(agent, hook_id, off)
        plan.signed_in_as = agent.signed_in_as()
    except AgentError as error:
        plan.error = str(error)
    except _CannotSwitchError as error:
        plan.objections.append(str(error))
    else:
        change = Change(kind=before["type"], name=before["name"], before=before, after=after)
        change.notes = [str(each) for each in switches_in(after) if each.hook == hook_id]
        plan.changes.append(change)
    return plan


def _switch_agent_level_hook(agent: Agent, name: str, off: Switch | None) -> tuple[Body, Body]:
    live = agent.get("GlobalHook", name)
    if live is None:
        raise _no_such_hook(agent, name)
    if switches_in(live):
        return live, live if off else switched_on(live)
    if is_on_demand(live):
        raise _CannotSwitchError(
            f"{name} is on demand, and not because of a switch, so it runs only in threads that "
            "ask for it. To change that, push it with another `activationMode`."
        )
    return live, agent_level_hook_off(switched_on(live), off, live) if off else switched_on(live)


def _switch_in_custom_agent(agent: Agent, hook_id: str, off: Switch | None) -> tuple[Body, Body]:
    name, _, place = hook_id.partition("/")
    written_event, _, number = place.partition("/")
    event = event_named(written_event)
    live = agent.get("ExtendedAgent", name)
    hooks = list(events_of(live).get(event, ()))
    if live is None or number not in [str(n) for n in range(1, len(hooks) + 1)]:
        raise _no_such_hook(agent, hook_id)
    index = int(number) - 1
    original = original_hook(hooks[index])
    if off is None:
        hooks[index] = original
    elif original is hooks[index]:
        hooks[index] = placeholder_for(original, off)
        if len(hooks[index]["script"]) > SCRIPT_BYTES:
            raise _CannotSwitchError(f"{hook_id} is too large to keep on the target while off.")
    return live, with_event(with_handoffs(live), event, hooks)


def _no_such_hook(agent: Agent, hook_id: str) -> _CannotSwitchError:
    bodies = [body for kind in KINDS_WITH_HOOKS for body in agent.documents(kind)]
    ids = [each for body in bodies for each in running_hooks(body)]
    ids.sort()
    ids += [f"{switch.hook} (off)" for body in bodies for switch in switches_in(body)]
    return _CannotSwitchError(f"It has no hook {hook_id}. It has {', '.join(ids) or 'none'}.")
