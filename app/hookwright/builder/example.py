"""The hook set that the workbench opens on."""

from functools import cache

from hookwright.builder import documents, hooks
from hookwright.builder.draft import Draft
from hookwright.spec.kinds import CUSTOM_AGENT


@cache
def example() -> Draft:
    properties = {
        "instructions": documents.INSTRUCTIONS,
        "handoffDescription": "",
        "enableVanillaMode": True,
    }
    draft = documents.add(Draft({}), CUSTOM_AGENT.name, "my_hooked_agent", properties)
    for starter in ("marker-prompt", "audit", "flag-dangerous"):
        draft = hooks.add_starter(draft, starter, {}, at_agent_level=False)
    return draft.opening(draft.file)
