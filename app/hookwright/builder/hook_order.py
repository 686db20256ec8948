"""Keeps cases with a custom agent's hooks when those are moved, added or cut in the YAML."""

from collections import Counter
from dataclasses import replace

from hookwright.builder import cases, counterparts
from hookwright.builder.draft import Draft, KnownHook
from hookwright.builder.pairing import pair_up
from hookwright.spec.document import Document


def follow(draft: Draft) -> Draft:
    """Catches up with the open file. `known_hooks` remembers where the cases expect each hook."""
    if draft.open_file is None or draft.open_file.error or not draft.hook_set.suites:
        return draft
    names = Counter(agent.name for agent in draft.custom_agents)
    known = {name: hooks for name, hooks in draft.known_hooks.items() if name in names}
    moves: dict[str, str] = {}
    for agent in draft.custom_agents:
        if agent.source.path != draft.file or names[agent.name] > 1:
            continue
        present = _hooks_of(agent)
        earlier = known.get(agent.name, present)
        successors = _successors(earlier, present)
        for was, now in successors.items():
            if was.place != now.place:
                moves[f"{agent.name}/{was.place}"] = f"{agent.name}/{now.place}"
        known[agent.name] = list(dict.fromkeys([*present, *successors.values()]))
    if moves:
        draft = cases.following(draft, moves)
    return draft.knowing_hooks(known)


def _hooks_of(agent: Document) -> list[KnownHook]:
    return [
        KnownHook(hook.event, int(hook.path[-1]) + 1, counterparts.description(hook))
        for hook in agent.hooks
    ]


def _successors(earlier: list[KnownHook], present: list[KnownHook]) -> dict[KnownHook, KnownHook]:
    """What has become of each earlier hook that is not as and where it was.

    A hook that has gone gets a place past its event's last. Its cases then test no other hook by
    mistake, lint reports them, and they find it again when it is pasted back.
    """
    unchanged = set(earlier) & set(present)
    old = [hook for hook in earlier if hook not in unchanged]
    new = [hook for hook in present if hook not in unchanged]
    pairs = pair_up([hook.description for hook in old], [hook.description for hook in new])
    successors = {old[was]: new[now] for now, was in pairs.items()}
    unclaimed = [hook for index, hook in enumerate(new) if index not in pairs]
    last_numbers = Counter({hook.event: hook.number for hook in present})
    for hook in old:
        if hook in successors:
            continue
        if rewritten := next((each for each in unclaimed if each.event == hook.event), None):
            unclaimed.remove(rewritten)
            successors[hook] = rewritten
        else:
            last_numbers[hook.event] += 1
            successors[hook] = replace(hook, number=last_numbers[hook.event])
    return successors
