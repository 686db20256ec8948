"""Looks at hooks that no hook set manages, since one of them can undo every guard."""

import json
from collections.abc import Iterable
from functools import lru_cache

from hookwright.deploy.claims import Claim
from hookwright.deploy.pull import pulled_body
from hookwright.deploy.snapshot import POLICY_KEY, Snapshot
from hookwright.lint import lint
from hookwright.spec.events import Moment
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.values import escape

_WEAKENING_RULES = ("explicit-allow", "policy-overridden")


def weakening_hooks(snapshot: Snapshot, unmanaged: Iterable[Claim]) -> dict[Claim, str]:
    """Those that can let a call past the policy, each with the reason."""
    policy = snapshot.documents.get(POLICY_KEY, {}).get("properties", {})
    policy_text = json.dumps({"permissions": policy}) if any(policy.values()) else ""
    reasons = {
        claim: _how_it_weakens(json.dumps(escape(pulled_body(snapshot, [claim]))), policy_text)
        for claim in unmanaged
    }
    return {claim: reason for claim, reason in reasons.items() if reason}


@lru_cache(maxsize=256)  # A fleet's targets mostly have the same ones.
def _how_it_weakens(hook_text: str, policy_text: str) -> str:
    files = {"hook.json": hook_text}
    if policy_text:
        files["policy.json"] = policy_text
    hook_set = read_hook_set(files)
    if hook_set.hook_files[0].error:
        return "It could not be read as a hook, so nobody knows what it lets through."
    events = [hook.known_event for hook in hook_set.hooks]
    if not any(event and event.moment is Moment.BEFORE_TOOL for event in events):
        return ""
    # Only the user can accept a hook, so its own `hookwright: ignore` comments do not count.
    findings = lint(hook_set.for_environment(), thorough=False, keep_ignored=True)
    reasons = [each.message for each in findings if each.rule in _WEAKENING_RULES]
    if reasons:
        return reasons[0]
    is_unread = any(each.rule == "not-analysed" for each in findings)
    if is_unread and any("allow" in hook.text.lower() for hook in hook_set.hooks):
        return "Its script speaks of `allow`, and could not be followed to its replies."
    return ""
