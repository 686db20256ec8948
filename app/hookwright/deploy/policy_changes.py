"""Which changes to the tool access policy let more through."""

from hookwright.agent_api.connection import Body


def removed_rules(before: Body | None, after: Body | None) -> list[str]:
    """Each deny or ask that goes. An ask that becomes a deny has only grown stricter."""
    denies = _patterns(before, "deny") - _patterns(after, "deny")
    asks = _patterns(before, "ask") - _patterns(after, "ask") - _patterns(after, "deny")
    return [
        *(f"`{pattern}` is no longer denied." for pattern in sorted(denies)),
        *(f"`{pattern}` is no longer held for approval." for pattern in sorted(asks)),
    ]


def weakenings(before: Body | None, after: Body | None) -> list[str]:
    allows = _patterns(after, "allow") - _patterns(before, "allow")
    added = [f"`{pattern}` is now allowed, with no approval." for pattern in sorted(allows)]
    return removed_rules(before, after) + added


def _patterns(policy: Body | None, list_name: str) -> set[str]:
    return set(policy["properties"].get(list_name, ())) if policy else set()
