"""The off switch. It is stored on the target, so every checkout and every server sees it.

The service has no such switch of its own. An agent-level hook is made on-demand, and a tag holds
the reason, or a last line of its description where the service may drop tags. A custom agent's
hook has no activation mode, so a script that does nothing takes its place in the list, and carries
the reason and the packed hook in its comments.
"""

import base64
import json
import re
import zlib
from datetime import UTC, datetime
from typing import assert_never

from pydantic import BaseModel, Field, ValidationError

from hookwright.agent_api.agent import without_nulls
from hookwright.agent_api.connection import Body
from hookwright.deploy.differences import events_of, normalised_hook, paired_hooks, with_event
from hookwright.spec import limits
from hookwright.spec.fields import SHEBANGS
from hookwright.spec.kinds import AGENT_LEVEL_HOOK, Kind

LONGEST_REASON = 200  # It goes into a tag, whose limit is not known.

_LABEL = "hookwright-off:"
_IN_DESCRIPTION = re.compile(rf"(?:\A|\n)({_LABEL}.*)\Z")
_PLACEHOLDER = re.compile(rf"#!.*\n# {_LABEL}(.+)\n#.*\n# (\S+)\nexit 0\n?")


class Switch(BaseModel, frozen=True):
    hook: str = ""  # an agent-level hook's name, or `agent/Event/1`
    reason: str
    by: str
    at: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))

    @property
    def without_number(self) -> str:
        """An agent-level hook's name, or `agent/Event`."""
        return self.hook.rsplit("/", 1)[0]

    def __str__(self) -> str:
        when = f"{self.at:%Y-%m-%d %H:%M} UTC"
        return f"{self.hook} was switched off by {self.by} on {when}: {self.reason}"


def switches_in(body: Body | None) -> list[Switch]:
    if body is None:
        return []
    kind: Kind = body["type"]
    match kind:
        case "GlobalHook":
            # Someone who sets it back to `always` in the portal has switched it on.
            if not is_on_demand(body):
                return []
            switches = (_parsed(label.removeprefix(_LABEL)) for label in _labels(body))
            return [each.model_copy(update={"hook": body["name"]}) for each in switches if each]
        case "ExtendedAgent":
            return [
                unpacked[0].model_copy(update={"hook": f"{body['name']}/{event}/{number}"})
                for event, hooks in events_of(body).items()
                for number, hook in enumerate(hooks, 1)
                if (unpacked := _unpack(hook))
            ]
        case "ToolPolicy":
            return []
        case _:
            assert_never(kind)


def running_hooks(body: Body) -> list[str]:
    """The ids of the hooks that can be switched off now."""
    if body["type"] == AGENT_LEVEL_HOOK.name:
        return [] if is_on_demand(body) else [body["name"]]
    return [
        f"{body['name']}/{event}/{number}"
        for event, hooks in events_of(body).items()
        for number, hook in enumerate(hooks, 1)
        if not _unpack(hook)
    ]


def switched_on(body: Body) -> Body:
    """The document as it would be with every hook put back."""
    if labels := _labels(body):
        properties = dict(body["properties"])
        if switches_in(body):
            properties["activationMode"] = "always"
        if in_description := _label_in_description(body):
            properties["description"] = in_description.string[: in_description.start()] or None
        tags = [tag for tag in body.get("tags") or () if tag not in labels]
        body = body | {"tags": tags, "properties": properties}
    for event, hooks in events_of(body).items():
        if (restored := [original_hook(hook) for hook in hooks]) != hooks:
            body = with_event(body, event, restored)
    return body


def keeping_switches(live: Body, wanted: Body) -> Body:
    """`wanted`, with each hook off that is off in `live`."""
    switches = switches_in(live)
    if not switches:
        return wanted
    if live["type"] == AGENT_LEVEL_HOOK.name:
        return wanted if is_on_demand(wanted) else agent_level_hook_off(wanted, switches[0], live)
    for event, hooks in events_of(wanted).items():
        wanted = with_event(wanted, event, _kept_off(events_of(live).get(event, []), hooks))
    return wanted


def is_on_demand(body: Body) -> bool:
    return str(body["properties"].get("activationMode")).lower() == "ondemand"


def agent_level_hook_off(body: Body, switch: Switch, live: Body) -> Body:
    """Only a `live` document that has tags shows that the service keeps them."""
    label = _LABEL + _written(switch)
    properties = body["properties"] | {"activationMode": "onDemand"}
    if live.get("tags") and not _label_in_description(live):
        return body | {"tags": [*(body.get("tags") or ()), label], "properties": properties}
    description = properties.get("description")
    properties["description"] = f"{description}\n{label}" if description else label
    return body | {"properties": properties}


def keeping_removed_hooks_off(earlier: Body, live: Body, restored: Body) -> Body:
    """`restored`, with each hook off that `live` no longer has and that was off in `earlier`."""
    for event, hooks in events_of(restored).items():
        was, now = events_of(earlier).get(event, []), events_of(live).get(event, [])
        pairs = paired_hooks([*map(original_hook, was)], [*map(original_hook, now)])
        removed = [was[old] for old, new in pairs if old is not None and new is None]
        hooks = list(hooks)
        for hook in removed:
            if original_hook(hook) in hooks:
                hooks[hooks.index(original_hook(hook))] = hook
        restored = with_event(restored, event, hooks)
    return restored


def placeholder_for(hook: Body, switch: Switch) -> Body:
    packed = base64.b64encode(zlib.compress(json.dumps(without_nulls(hook)).encode())).decode()
    script = (
        f"{SHEBANGS['bash']}\n"
        f"# {_LABEL}{_written(switch)}\n"
        "# This hook is switched off. `hookwright enable` puts it back from the next line.\n"
        f"# {packed}\n"
        "exit 0\n"
    )
    matcher = {"matcher": hook["matcher"]} if hook.get("matcher") else {}
    return {"type": "command", **matcher, "script": script}


def original_hook(hook: Body) -> Body:
    """The hook that a placeholder stands for. Any other hook is returned as it is."""
    unpacked = _unpack(hook)
    return unpacked[1] if unpacked else hook


def _kept_off(live: list[Body], wanted: list[Body]) -> list[Body]:
    hooks = list(wanted)
    for old, new in paired_hooks([*map(original_hook, live)], wanted):
        if old is None or new is None or not (unpacked := _unpack(live[old])):
            continue
        switch, original = unpacked
        is_unchanged = normalised_hook(original) == normalised_hook(wanted[new])
        hooks[new] = live[old] if is_unchanged else placeholder_for(wanted[new], switch)
    return hooks


def _unpack(hook: Body) -> tuple[Switch, Body] | None:
    found = _PLACEHOLDER.fullmatch(str(hook.get("script")))
    if not found or not (switch := _parsed(found[1])):
        return None
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(found[2]), limits.FILE_BYTES)
        original = json.loads(data)
    except (ValueError, zlib.error):
        return None  # Somebody has edited it, so it shows as an ordinary hook that has drifted.
    return (switch, original) if isinstance(original, dict) else None


def _labels(body: Body) -> list[str]:
    labels = [tag for tag in body.get("tags") or () if str(tag).startswith(_LABEL)]
    if in_description := _label_in_description(body):
        labels.append(in_description[1])
    return labels


def _label_in_description(body: Body) -> re.Match[str] | None:
    return _IN_DESCRIPTION.search(str(body["properties"].get("description")))


def _written(switch: Switch) -> str:
    return json.dumps(switch.model_dump(mode="json", exclude={"hook"}))


def _parsed(text: str) -> Switch | None:
    try:
        return Switch.model_validate_json(text)
    except ValidationError:
        return None
