"""Seeded random work on one target, against a model of what should be running there."""

import random

import pytest

from tests.deploy.bodies import agent, hook, prompt

PLACES = ("gate", "extra", "triage/Stop/1")


def body_of(place, word):
    if "/" in place:
        return agent(hooks={"Stop": [prompt(word)]})
    return hook(place, prompt(word))


class Model:
    def __init__(self, site, chance):
        self.site, self.chance = site, chance
        self.files = dict.fromkeys(PLACES, "first")
        self.live = dict(self.files)
        self.hotfixed, self.off = set(), set()
        self.undo = None
        site.push(*self.bodies())

    def bodies(self):
        return [body_of(*each) for each in self.files.items()]

    def new_word(self):
        return f"w{self.chance.getrandbits(32)}"

    def edit_a_file(self):
        self.files[self.chance.choice(PLACES)] = self.new_word()

    def remove_a_file(self):
        self.files.pop("extra", None)

    def hotfix(self):
        place = self.chance.choice(sorted(self.live))
        if place not in self.off:
            self.live[place], self.undo = self.new_word(), None
            self.hotfixed.add(place)
            self.site.edit(place.split("/")[0], **body_of(place, self.live[place])["properties"])

    def flip_a_switch(self):
        place = self.chance.choice(["gate", "triage/Stop/1"])
        self.off ^= {place}
        assert self.site.switch(place, "Why." if place in self.off else None).is_good

    def take_a_fresh_checkout(self):
        self.site, self.undo = self.site.checkout("team-a"), None

    def push(self):
        prune, force = (self.chance.random() < 0.6 for _ in range(2))
        pushed = self.site.push(*self.bodies(), prune=prune, force=force)
        needs_prune = bool(self.live.keys() - self.files.keys())
        may_go = (prune or not needs_prune) and (force or not self.hotfixed)
        assert pushed.is_good == may_go, pushed.message
        if pushed.wrote:
            self.undo = pushed, self.live, self.hotfixed
            self.live, self.hotfixed = dict(self.files), set()

    def roll_back(self):
        if self.undo:
            (pushed, self.live, self.hotfixed), self.undo = self.undo, None
            assert self.site.roll_back(pushed).is_good

    def expected_states(self):
        if self.files.keys() - self.live.keys():
            return {"missing", "drifted" if self.hotfixed else "behind"}  # missing with no journal
        if self.hotfixed:
            return {"drifted"}
        if self.files != self.live:
            return {"behind"}
        return {"switched_off" if self.off else "in_sync"}


@pytest.mark.parametrize("seed", range(5))
def test_no_sequence_loses_a_hotfix_or_shows_a_wrong_state(site, seed):
    model = Model(site.checkout("team-a"), random.Random(seed))
    actions = [
        *(model.edit_a_file, model.remove_a_file, model.hotfix, model.flip_a_switch),
        *(model.take_a_fresh_checkout, model.push, model.push, model.roll_back),
    ]
    for _ in range(30):
        model.chance.choice(actions)()
        status = model.site.drift(*model.bodies())
        assert status.state in model.expected_states()
        assert {each.hook for each in status.switches} == model.off
