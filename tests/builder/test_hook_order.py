"""Cases stay with hooks that are moved by hand in the YAML."""

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from hookwright.builder import renaming
from hookwright.builder.actions import Action, apply
from hookwright.builder.draft import Draft
from hookwright.suites.plans import suite_problems

PROMPTS = {
    "a": "Is every claim backed by a command's output?",
    "b": "Reject answers that blame a named person.",
    "c": "Does it end with the marker?",
    "x": "Something else entirely, written from scratch",
}


def agent(order):
    hooks = "".join(f"  - type: prompt\n    prompt: {PROMPTS[each]}\n" for each in order)
    return f"name: sre\nhooks:\n  Stop:\n{hooks}"


def typed(*orders):
    suite = "cases:\n" + "".join(
        f"- {{name: {name}, answer: Hi, expect: {{verdicts: {{sre/Stop/{number}: pass}}}}}}\n"
        for number, name in enumerate("abc", 1)
    )
    draft = renaming.follow(Draft({"sre.yaml": agent("abc"), "a.test.yaml": suite}, "sre.yaml"))
    for order in orders:
        draft = renaming.follow(draft.with_text(agent(order)))
    return draft


def numbers(draft):
    cases = yaml.safe_load(draft.files["a.test.yaml"])["cases"]
    return [int(hook[-1]) for case in cases for hook in case["expect"]["verdicts"]]


@given(st.lists(st.lists(st.sampled_from("abc"), unique=True), max_size=4), st.permutations("abc"))
def test_after_any_cutting_and_pasting_each_case_names_its_own_hook(between, last):
    assert numbers(typed(*between, last)) == [last.index(each) + 1 for each in "abc"]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [(["xabc"], [2, 3, 4]), (["axc"], [1, 2, 3]), (["ac", "axc"], [1, 2, 3])],
)
def test_a_new_hook_shifts_the_others_and_a_rewritten_one_keeps_its_cases(orders, expected):
    assert numbers(typed(*orders)) == expected


def test_the_cases_of_a_deleted_hook_are_reported_and_test_no_other():
    draft = typed("bc")
    assert numbers(draft) == [3, 1, 2]
    assert len(suite_problems(draft.hook_set)) == 1


def test_a_button_after_a_move_by_hand_moves_the_cases_once():
    assert numbers(apply(typed("cab"), Action("move-down", hook=0))) == [1, 3, 2]
