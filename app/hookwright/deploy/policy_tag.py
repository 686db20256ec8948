"""The policy has no tags, so a tag on one of the project's hook documents holds its digest.

With it, a checkout that has no journal can show whether it wrote the policy that is running.
"""

from collections.abc import Mapping, Sequence

from hookwright.agent_api.connection import Body
from hookwright.deploy.history import TargetHistory
from hookwright.deploy.parts import digest_of, digests_of
from hookwright.deploy.records import Change, SetIdentity
from hookwright.deploy.snapshot import POLICY_KEY
from hookwright.deploy.tags import DigestTag, digest_tags, with_digest_tags

_PART = "policy"


def learn_from_policy_tag(live: Mapping[str, Body], history: TargetHistory) -> None:
    policy = live.get(POLICY_KEY)
    if _digest(policy) in _tagged_digests(live, history.identity):
        history.note_all_ours(POLICY_KEY, digests_of(policy))


def overwrite_by_additions(change: Change, live: Mapping[str, Body], history: TargetHistory) -> str:
    """The tag shows that someone has edited the policy, but not which patterns they removed.

    So unless the journal shows that, any pattern that a push adds may undo a hotfix.
    """
    tagged = _tagged_digests(live, history.identity)
    running = _digest(change.before)
    if not tagged or running in tagged:
        return ""
    journals_policy = history.last_stored.get(POLICY_KEY)
    if journals_policy and _digest(journals_policy) in {running, *tagged}:
        return ""
    added = sorted(digests_of(change.after).keys() - digests_of(change.before).keys())
    if not added:
        return ""
    return (
        "The policy was edited since the last push, and this may put back what was removed on "
        f"purpose: the {', the '.join(added)}."
    )


def add_policy_tag(changes: Sequence[Change], history: TargetHistory) -> None:
    """To the first document that has tags, in place of any earlier one."""
    identity = history.identity
    policy = next((change for change in changes if change.key == POLICY_KEY), None)
    if policy is None or not identity.id or history.drops_tags:
        return
    to_add = {identity.tag(_PART, _digest(policy.after))}
    for change in changes:
        if change is not policy and change.after:
            change.after = with_policy_tags(change.after, to_add, identity)
            to_add = set()


def policy_tags(body: Body | None, identity: SetIdentity) -> set[DigestTag]:
    return {tag for tag in digest_tags(body) if tag.part == _PART and identity.is_named_by(tag)}


def with_policy_tags(body: Body, tags: set[DigestTag], identity: SetIdentity) -> Body:
    return with_digest_tags(body, digest_tags(body) - policy_tags(body, identity) | tags)


def _tagged_digests(live: Mapping[str, Body], identity: SetIdentity) -> set[str]:
    return {tag.digest for body in live.values() for tag in policy_tags(body, identity)}


def _digest(policy: Body | None) -> str:
    return digest_of(digests_of(policy))
