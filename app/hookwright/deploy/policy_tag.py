"""The policy has no tags, so a tag on one of the project's hook documents holds its digest.

With it, a checkout that has no journal can show that it wrote the policy that is running.
"""

from collections.abc import Mapping, Sequence

from hookwright.agent_api.connection import Body
from hookwright.deploy.history import TargetHistory
from hookwright.deploy.parts import digest_of, digests_of
from hookwright.deploy.records import Change
from hookwright.deploy.snapshot import POLICY_KEY
from hookwright.deploy.tags import DigestTag, digest_tags, with_digest_tags

_PART = "policy"


def learn_from_policy_tag(live: Mapping[str, Body], history: TargetHistory) -> None:
    policy = live.get(POLICY_KEY)
    tag = _tag_for(policy, history.identity.id)
    if tag.set_id and any(tag in digest_tags(body) for body in live.values()):
        history.note_all_ours(POLICY_KEY, digests_of(policy))


def add_policy_tag(changes: Sequence[Change], history: TargetHistory) -> None:
    """To the first document that has tags, in place of any earlier one."""
    policy = next((change for change in changes if change.key == POLICY_KEY), None)
    if policy is None or not history.identity.id or history.drops_tags:
        return
    tag = _tag_for(policy.after, history.identity.id)
    to_add = {tag}
    for change in changes:
        if change is not policy and change.after:
            tags = digest_tags(change.after)
            earlier = {each for each in tags if (each.part, each.set_id) == (_PART, tag.set_id)}
            change.after = with_digest_tags(change.after, tags - earlier | to_add)
            to_add = set()


def _tag_for(policy: Body | None, set_id: str) -> DigestTag:
    return DigestTag(_PART, digest_of(digests_of(policy)), set_id)
