import json
import re
from pathlib import Path

import pytest

from hookwright.effects.shipped import state_of
from hookwright.errors import HookwrightError
from hookwright.spec.bundles import split
from hookwright.starters import STARTERS
from hookwright.starters.files import starter_files
from tests.simulation.play import global_hook, play
from tests.starters.running import hook_set_of

AWKWARD = """it's "done" \\n $ARGUMENTS {{tries}} ação 🚀"""
EXAMPLE = Path(__file__).parents[2] / "examples" / "incident-guards"
SCRIPTED = [key for key in STARTERS if "script" in STARTERS[key].build({}).fields]


def body(key, **answers):
    return hook_set_of(key, **answers).documents[0].body()


@pytest.mark.parametrize("key", ["marker-prompt", "marker-script"])
def test_the_users_text_stays_data(sandbox, key):
    turn = play(sandbox, body(key, marker=AWKWARD))
    assert (turn["outcome"], turn["final_output"]) == ("passed", f"4 {AWKWARD}")


@pytest.mark.parametrize("key", ["marker-script", "required-sections", "no-secrets"])
def test_a_stop_script_ends_its_own_loop(sandbox, key):
    turn = play(sandbox, body(key, tries="2"), replies=["Password=not-a-real-one-42; " * 80])
    assert (turn["outcome"], turn["rejections"]) == ("passed", 2)


@pytest.mark.parametrize("typed", [{"marker": " "}, {"tries": "26"}, {"tries": "x"}])
def test_a_bad_answer_is_named(typed):
    with pytest.raises(HookwrightError, match=r"Marker|Rejections"):
        STARTERS["marker-script"].build(typed)


def test_each_starters_cases_fail_when_its_script_is_emptied(hookwright, tmp_path):
    for key in SCRIPTED:
        built = STARTERS[key].build({})
        emptied = global_hook(built.event, built.fields | {"script": "#!/bin/bash\n"}, name=key)
        (tmp_path / f"{key}.yaml").write_text(json.dumps(emptied))
        (tmp_path / f"{key}.test.yaml").write_text(starter_files(key, {})[f"{key}.test.yaml"])
    cases = json.loads(hookwright("test", ".", "--format", "json").stdout)["cases"]
    failing = {hook for case in cases if case["status"] == "failed" for hook in case["verdicts"]}
    assert failing == set(SCRIPTED)


@pytest.mark.parametrize("key", [key for key in STARTERS if STARTERS[key].modules])
def test_shared_code_is_written_inline_and_leaves_room(key):
    (hook,) = hook_set_of(key).hooks
    assert "_BundledModules" not in hook.text
    assert split(hook.text)[0] == hook.own_text
    assert len(hook.text.encode()) < 62_000


@pytest.mark.parametrize("key", SCRIPTED)
def test_scripts_are_indented_by_four_as_the_editor_does(key):
    indents = re.findall(r"(?m)^[ \t]+", STARTERS[key].build({}).fields["script"])
    assert all(indent == "    " * (len(indent) // 4) for indent in indents)


@pytest.mark.parametrize("module", ["command_guard", "secret_shapes"])
def test_the_example_has_the_current_shared_code(module):
    assert state_of(module, (EXAMPLE / f"{module}.py").read_text()) == "current"
