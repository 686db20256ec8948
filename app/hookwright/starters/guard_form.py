"""The guard builder's questions, and how their answers become a guard's settings and back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from hookwright.effects.guard import RESPONSES, flattened
from hookwright.effects.guard_script import GuardSetting
from hookwright.effects.own_rules import rule_calls
from hookwright.effects.parts import CHANGE, DESTROY, READ, REVEAL, UNKNOWN, UnreadableError
from hookwright.errors import HookwrightError
from hookwright.spec.events import HookEvent, Moment
from hookwright.starters.freeze_windows import read_window, read_zone
from hookwright.starters.starter import Input, read_answers

GuardSettings = dict[str, GuardSetting]

_EFFECTS = (
    Input(READ, "Read", "pass", "Looks, or previews a change"),
    Input(CHANGE, "Change", "pass", "Creates, updates or restarts"),
    Input(DESTROY, "Destroy", "pass", "Removes a resource or data"),
    Input(REVEAL, "Reveal", "pass", "Prints a credential"),
    Input(UNKNOWN, "Unknown", "ask", "Cannot be told, like `./fix.sh`"),
)
_SCOPE_AND_RULES = (
    Input(
        "words",
        "Only where the call names",
        "",
        "Groups, namespaces, hosts or paths, also inside a name. Empty means everywhere.",
        "words",
    ),
    Input("look_alikes", "But not inside", "", "Words that only contain one of those.", "words"),
    Input(
        "windows",
        "Only during",
        "",
        "One a line: `Fri 16:00 to Mon 08:00`, `22:00 to 06:00`, `2027-12-20 to 2028-01-03`.",
        "lines",
    ),
    Input("time_zone", "Time zone", "UTC", "Of those windows, such as `Europe/Lisbon`."),
    Input(
        "rules",
        "Always stop",
        "",
        "One command a line, anywhere and at any time. Its words may come in any order.",
        "lines",
    ),
    Input(
        "exceptions",
        "Never stop",
        "",
        "One a line: how the command starts, with any options that it must have.",
        "lines",
    ),
)
# The script's name for each answer, where it has another.
_SETTING_NAMES = {
    "words": "where",
    "windows": "when",
    "rules": "always_stop",
    "exceptions": "never_stop",
}


def guard_inputs(event: HookEvent, settings: Mapping[str, GuardSetting]) -> tuple[Input, ...]:
    """The questions, with these settings as their defaults."""
    # Once a tool has run, there is nothing left to ask a person about.
    can_ask = event.moment is Moment.BEFORE_TOOL
    choices = tuple(response for response in RESPONSES if can_ask or response != "ask")
    effects = [replace(each, kind="choice", choices=choices) for each in _EFFECTS]
    lists = [replace(each, is_optional=not each.default) for each in _SCOPE_AND_RULES]
    inputs = []
    for each in (*effects, *lists):
        value = settings.get(_SETTING_NAMES.get(each.name, each.name), each.default)
        separator = ", " if each.kind == "words" else "\n"
        inputs.append(replace(each, default=separator.join(flattened(value))))
    return tuple(inputs)


def guard_settings(answers: Mapping[str, Any], policy_denies: Sequence[str] = ()) -> GuardSettings:
    """From answers that `Input.read` has read."""
    settings = {_SETTING_NAMES.get(name, name): value for name, value in answers.items()}
    if "ask" in settings.values():
        settings["policy_denies"] = list(policy_denies)
    settings["when"] = [
        window if is_project_value(window) else read_window(window) for window in settings["when"]
    ]
    if not is_project_value(settings["time_zone"]):
        read_zone(settings["time_zone"])
    for rule in (*settings["always_stop"], *settings["never_stop"]):
        _require_command(rule)
    if not settings["always_stop"] and all(settings[each.name] == "pass" for each in _EFFECTS):
        raise HookwrightError("This guard would pass everything. Stop an effect, or add a rule.")
    return settings


def settings_from(
    event: HookEvent, typed: Mapping[str, str], policy_denies: Sequence[str] = ()
) -> GuardSettings:
    return guard_settings(read_answers(guard_inputs(event, {}), typed), policy_denies)


def is_project_value(text: str) -> bool:
    """Such a value differs by environment, so it is neither checked nor made into a case here."""
    return "${{" in text


def _require_command(rule: str) -> None:
    try:
        is_command = is_project_value(rule) or bool(rule_calls(rule))
    except (UnreadableError, RecursionError):
        is_command = False
    if not is_command:
        raise HookwrightError(f"The rule {rule!r} is not a command. Check its quotes and brackets.")
