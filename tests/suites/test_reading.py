from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.spec.emit import dump
from hookwright.spec.tree import ReadError
from hookwright.suites.plans import plan_from_files
from hookwright.suites.reading import CASE_KEYS, EXPECT_KEYS
from hookwright.suites.scenes import TOOL_KEYS
from tests.hook_files import NEEDS_DONE, hook_set

HOOKS = hook_set(Stop=[NEEDS_DONE])
FINE = "expect: {answer: accepted}"


def read(text):
    return plan_from_files(HOOKS | {"s.test.yaml": text})


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        (["answer: x"], 2, "expects nothing"),
        (["answer: x", "expect: {}"], 2, "expects nothing"),
        (["answer: x", "expect: {reason: ''}"], 3, "expects nothing"),
        (["answer: x", "expect: {verdicts: {}}"], 3, "expects nothing"),
        (["answer: x", "expects: {answer: accepted}"], 3, "Did you mean `expect`"),
        (["prompt: x", "expect:", "  rejection: 1"], 4, "Did you mean `rejections`"),
        (["prompt: x", "expect: {outcome: pased}"], 3, "Did you mean `passed`"),
        (["prompt: x", "expect: {rejections: true}"], 3, "whole number"),
        (["answer: x", "expect: {verdicts: {h/Stop/2: pass}}"], 3, "Did you mean `h/Stop/1`"),
        (["answer: x", "expect: {outcome: passed}"], 3, "has no `outcome`"),
        (["answer: x", FINE, FINE], 4, "given twice"),
        (["answer: x", "replies: [y]", FINE], 3, "does not go with"),
        (["answer: x", "agent: nobody", FINE], 2, "No custom agent"),
        (["answer: x", "activate: nothing", FINE], 2, "No agent-level hook"),
        (["tool: {name: T, inputs: {}}", FINE], 2, "Did you mean `input`"),
        (["tool: {name: T, result: abc, repeat: 9999999}", FINE], 2, "whole number"),
        (["context: {final_output: x}", FINE], 2, "hook_event_name"),
        (["replies: []", FINE], 2, "is empty"),
        ([FINE], 2, "A case needs"),
    ],
)
def test_a_case_that_would_prove_too_little_is_refused_at_its_line(lines, line, message):
    with pytest.raises(ReadError, match=message) as caught:
        read("cases:\n  - " + "\n    ".join(lines))
    assert (caught.value.path, caught.value.position.line) == ("s.test.yaml", line)


def test_a_suite_in_memory_cannot_name_a_file_on_disk(tmp_path):
    (tmp_path / "real.yaml").write_text(HOOKS["h.yaml"])
    with pytest.raises(ReadError, match="no hook file"):
        read(f"hooks: [{tmp_path}/real.yaml]\ncases: []")


def test_unquoted_numbers_and_words_mean_what_was_typed():
    plan = read("cases:\n- {replies: [4, 4.10, no, True], expect: {final_output: 4.10}}")
    assert plan.cases[0].scene.replies == ("4", "4.10", "no", "True")
    assert plan.cases[0].expect == {"final_output": "4.10"}


WORDS = st.sampled_from([*CASE_KEYS, *TOOL_KEYS, *EXPECT_KEYS, "hook_event_name", "Stop", "", "h"])
VALUES = st.recursive(
    WORDS | st.integers(-1, 2) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


@given(st.sampled_from(CASE_KEYS), VALUES, st.sampled_from(EXPECT_KEYS), VALUES)
def test_any_value_is_read_or_refused_with_a_place(key, value, expected, wanted):
    for case in ({key: value}, {"expect": {expected: wanted}}):
        with suppress(ReadError):
            plan = read(dump({"cases": [{"prompt": "x", "expect": {"rejections": 0}} | case]}))
            assert plan.cases[0].expect
