"""Turns the effects of a call into pass, ask or deny."""

import re

from hookwright.effects.classifier import classify_call, tool_code
from hookwright.effects.own_rules import breaks_rule, is_excepted, rule_calls
from hookwright.effects.parts import CHANGE, DESTROY, EFFECTS, READ, REVEAL, UNKNOWN, fits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import datetime

RESPONSES = ("pass", "ask", "deny")
WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
LISTS = ("where", "look_alikes", "when", "always_stop", "never_stop", "policy_denies")
# What each effect means, and what the agent can do instead.
EXPLANATIONS = {
    READ: ("only reads", "Ask the user for what you need."),
    CHANGE: ("changes something", "Describe the change, and let the user make it."),
    DESTROY: ("removes a resource or data", "Say what should go, and let the user remove it."),
    REVEAL: ("prints a credential", "Refer to it by name, or use a managed identity."),
    UNKNOWN: ("has an unknown effect", "Write well-known commands out in the call itself."),
}


class Guard:
    def __init__(self, time_zone: str = "UTC", **settings: object) -> None:
        """Takes a response for each effect, and any of the `LISTS`."""
        self.time_zone = time_zone
        self.responses = {effect: str(settings.pop(effect)) for effect in EFFECTS}
        # A list that an environment's value has left empty means nowhere, or never.
        self.has_places = bool(settings.get("where"))
        self.has_windows = bool(settings.get("when"))
        self.lists = {name: flattened(settings.pop(name, [])) for name in LISTS}
        if settings or not set(self.responses.values()) <= set(RESPONSES):
            raise ValueError("The guard has a misspelt setting or response.")

    def decide(self, tool_name: str, tool_input: object) -> tuple[str, str]:
        """The response, and the reason for it."""
        found = classify_call(tool_name, tool_input)
        exceptions = [call for rule in self.lists["never_stop"] for call in rule_calls(rule)]
        calls = [call for call in found.calls if not is_excepted(exceptions, call)]
        for rule in self.lists["always_stop"]:
            if breaks_rule(rule, calls):
                return "deny", f"The team has ruled out `{rule}`. Ask the user how to go on."
        impacts = [impact for impact, call in found.impacts if not is_excepted(exceptions, call)]
        place = self.named_place(" ".join(found.mentions).lower())
        if not impacts or (self.has_places and not place):
            return "pass", ""
        # Of those with the strictest response, the reason names the gravest.
        impacts.sort(key=lambda impact: -EFFECTS.index(impact.effect))
        impact = max(impacts, key=lambda impact: RESPONSES.index(self.responses[impact.effect]))
        response = self.responses[impact.effect]
        window = self.current_window() if self.has_windows else ""
        if response == "pass" or (self.has_windows and not window):
            return "pass", ""
        if response == "ask" and (pattern := self.denying_pattern(tool_name, tool_input)):
            return "deny", f"The tool access policy denies `{pattern}`. Ask the user how to go on."
        meaning, advice = EXPLANATIONS[impact.effect]
        reason = f"This call includes {impact.subject}, which {meaning}."
        reason += f" It names `{place}`." if place else ""
        reason += f" A freeze is on ({window} {self.time_zone})." if window else ""
        return response, f"{reason} {advice if response == 'deny' else 'Approve it?'}"

    def named_place(self, text: str) -> str:
        """A place counts inside a longer name too, as in `stprod`, but not in a look-alike."""
        places = [place.lower() for place in self.lists["where"]]
        for word in map(str.lower, self.lists["look_alikes"]):
            # The look-alike `product` must not hide the place `production`.
            if not any(word in place and place in text for place in places):
                text = text.replace(word, " ")
        return next((place for place in places if fits(f"*{place}*", text)), "")

    def current_window(self) -> str:
        from datetime import datetime, timedelta, timezone

        now = datetime.now(timezone(timedelta()))
        if self.time_zone != "UTC":
            from zoneinfo import ZoneInfo

            now = now.astimezone(ZoneInfo(self.time_zone))
        return next((window for window in self.lists["when"] if is_within(window, now)), "")

    def denying_pattern(self, tool_name: str, tool_input: object) -> str:
        """A hook's ask skips the policy, which would turn its deny into a question."""
        codes = tool_code(tool_name, tool_input)
        is_shell = any(code.language == "shell" for code in codes)
        texts = [code.text.lower() for code in codes]
        for pattern in self.lists["policy_denies"]:
            tool, _, argument = pattern.strip().lower().partition("(")
            is_alias = is_shell and tool in ("bash", "shell", "execute_bash")
            has_argument = not argument or any(fits(argument[:-1], text) for text in texts)
            if has_argument and (is_alias or fits(tool.replace("/", "_"), tool_name.lower())):
                return pattern
        return ""


def flattened(value: object) -> list[str]:
    """An environment's value may put a list inside a list."""
    if isinstance(value, (list, tuple)):
        return [text for item in value for text in flattened(item)]
    return [str(value)]


def is_within(window: str, now: "datetime") -> bool:
    """Such as "Fri 16:00 to Mon 08:00", "22:00 to 06:00" or two of "2027-12-24 00:00"."""
    current = now.strftime("%Y-%m-%d %H:%M" if "-" in window else "%H:%M")
    if window.startswith(WEEKDAYS):
        current = f"{now.weekday()} {current}"
        for number, day in enumerate(WEEKDAYS):
            window = window.replace(day, str(number))
    start, end = window.split(" to ")
    # Text of one shape sorts in the order of time.
    if {re.sub(r"\d", "0", time) for time in (start, end)} != {re.sub(r"\d", "0", current)}:
        raise ValueError("The guard has a misspelt freeze window.")
    if start < end:
        return start <= current < end
    return current >= start or current < end  # It runs over midnight, or the end of the week.
