"""Finds hooks that still run although the hook set that deployed them no longer has them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from hookwright.agent_api.connection import Body
from hookwright.deploy.claims import Claim, live_hooks, place_of
from hookwright.deploy.history import TargetHistory
from hookwright.deploy.ownership import Ownership

COPIED_ID = (
    "It carries this project's id, but none of the project's present hooks here does. If "
    "hookwright.yaml was copied from another team, give it an id of its own."
)


@dataclass
class Removals:
    ours: list[Claim] = field(default_factory=list)
    shared: list[Claim] = field(default_factory=list)  # another hook set still deploys these
    doubtful: list[Claim] = field(default_factory=list)  # among `ours`; see `COPIED_ID`


def find_removals(
    live: Mapping[str, Body], claimed: Collection[Claim], history: TargetHistory
) -> Removals:
    removals = Removals()
    if not history.identity.is_whole:
        return removals
    is_id_in_use = False
    for claim in live_hooks(live):
        key, part = place = place_of(claim)
        ownership = Ownership(key, live[key], history)
        has_our_id = ownership.carries_our_id(part)
        is_in_journal = _journal_shows_it_is_ours(ownership, part)
        if claim in claimed:
            is_id_in_use |= has_our_id
        elif ownership.other_sets(part) or history.is_held_by_another_set(place):
            if has_our_id:
                removals.shared.append(claim)
        elif has_our_id or is_in_journal:
            removals.ours.append(claim)
            if not is_in_journal:
                removals.doubtful.append(claim)
    if is_id_in_use:
        removals.doubtful.clear()
    return removals


def _journal_shows_it_is_ours(ownership: Ownership, part: str) -> bool:
    """The name is not enough, since someone may have made another hook of that name since."""
    place = (ownership.key, part)
    written = ownership.history.written.get(place, set())
    tagged = {tag.digest for tag in ownership.tags if tag.part == part}
    is_what_we_wrote = ownership.digests.get(part) in written or bool(tagged & written)
    return place in ownership.history.deployed and is_what_we_wrote
