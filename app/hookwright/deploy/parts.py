"""The parts of a document, which different people can own and edit apart from each other.

A custom agent has a part for each event and for each other property. An agent-level hook has the
part `hook`, for all that decides how it behaves, and one for each other property. The policy has
one for each pattern.
"""

import hashlib
import json
from collections.abc import Iterator
from typing import Any, assert_never

from hookwright.agent_api.connection import Body
from hookwright.deploy.differences import Difference, normalised
from hookwright.deploy.switch import switched_on
from hookwright.spec.events import EVENTS_BY_NAME
from hookwright.spec.kinds import Kind

HOOK_PART = "hook"

_BEHAVIOUR = ("eventType", "activationMode", "hook")
_IN_NO_PART = ("tags", "owner")
_DIGEST_LENGTH = 12


def parts_of(body: Body | None) -> dict[str, Any]:
    """Each part that is not empty. Switching a hook off changes no part."""
    if body is None:
        return {}
    values = normalised(switched_on(body))
    properties = {name: value for name, value in values.items() if name not in _IN_NO_PART}
    kind: Kind = body["type"]
    match kind:
        case "ExtendedAgent":
            events: Body = properties.pop("hooks")
            return properties | events
        case "GlobalHook":
            behaviour = {name: properties.pop(name) for name in _BEHAVIOUR if name in properties}
            return properties | {HOOK_PART: behaviour}
        case "ToolPolicy":
            return {
                _pattern_part(name, pattern): True
                for name, patterns in properties.items()
                for pattern in patterns
            }
        case _:
            assert_never(kind)


def digests_of(body: Body | None) -> dict[str, str]:
    return {part: digest_of(content) for part, content in parts_of(body).items()}


def parts_touched(kind: Kind, difference: Difference) -> Iterator[str]:
    """For a difference within a document that is there on both sides."""
    field = str(difference.path[0])
    if field in _IN_NO_PART:
        return
    match kind:
        case "ExtendedAgent":
            yield str(difference.path[1]) if field == "hooks" else field
        case "GlobalHook":
            yield HOOK_PART if field in _BEHAVIOUR else field
        case "ToolPolicy":
            for pattern in set(difference.old or ()) ^ set(difference.new or ()):
                yield _pattern_part(field, pattern)
        case _:
            assert_never(kind)


def holds_hooks(part: str) -> bool:
    return part == HOOK_PART or part in EVENTS_BY_NAME


def _pattern_part(list_name: str, pattern: str) -> str:
    return f"{list_name} pattern `{pattern}`"


def digest_of(content: Any) -> str:
    text = json.dumps(content, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH]
