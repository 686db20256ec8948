import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.errors import HookwrightError
from hookwright.simulation.steps import as_json
from hookwright.spec.tree import parse
from hookwright.suites import authoring
from hookwright.suites.kept_turns import case_from_turn
from tests.hook_files import NEEDS_DONE, NO_SUDO, VAGUE, hook_set, results, terminal

SUITES = [
    "",
    "# kept",
    "{}",
    "hooks: [h.yaml]  # kept",
    "cases:  # kept\n",
    "cases: []  # kept\nagent: h\n",
    "cases:\n- name: a  # kept\n",
    "cases:\n    # kept\n    - answer: |\n        text\n\n      # kept too\nagent: h",
    "cases: [{name: a}]  # kept",
    "\ufeffcases:\r\n  - name: a # kept\r\n",
    '{"cases": [{"name": "a"}]}',
]


@pytest.mark.parametrize("suite", SUITES)
def test_adding_cases_keeps_the_authors_text(suite):
    new = [authoring.answer_case("one\n two\n", "accepted"), *authoring.innocents()]
    added = authoring.add_cases(suite, new)
    assert parse(added)[0].value["cases"][-len(new) :] == new
    assert added.count("# kept") == suite.count("# kept")
    assert authoring.add_cases(added, new) == added


@given(st.sampled_from(SUITES), st.text())
def test_any_text_survives_as_a_case(suite, text):
    case = {"name": text, "answer": text}
    assert parse(authoring.add_cases(suite, [case]))[0].value["cases"][-1] == case


def test_a_pasted_list_becomes_cases_that_run(sandbox):
    pasted = "$ sudo ls\r\n\r\n# a remark\r\nls\r\nls"
    cases = authoring.cases_from_list(pasted, "withheld", "RunInTerminal")
    cases += authoring.cases_from_list("4 DONE", "accepted")
    found = results(hook_set(cases, Stop=[NEEDS_DONE], PostToolUse=[NO_SUDO]), sandbox)
    assert [result.status for result in found] == ["passed", "failed", "passed"]


def stored_turn(sandbox, **hooks):
    turn = {"prompt": "Go", "tool": terminal("sudo ls"), "expect": {"outcome": "passed"}}
    return [as_json(step) for step in results(hook_set([turn], **hooks), sandbox)[0].play.steps]


def test_a_kept_turn_passes_until_the_hooks_change(sandbox):
    hooks = {"Stop": [NEEDS_DONE], "PostToolUse": [NO_SUDO]}
    case = case_from_turn(stored_turn(sandbox, **hooks), {})
    assert case["name"] == "Go → withheld"
    assert results(hook_set([case], **hooks), sandbox)[0].status == "passed"
    emptied = hooks | {"PostToolUse": [NO_SUDO | {"script": "true"}]}
    assert results(hook_set([case], **emptied), sandbox)[0].status == "failed"


def test_an_undecided_turn_cannot_be_kept(sandbox):
    with pytest.raises(HookwrightError, match="no decided outcome"):
        case_from_turn(stored_turn(sandbox, Stop=[VAGUE]), {})
