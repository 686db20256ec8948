import json

import pytest

from hookwright.builder.actions import Action, apply
from hookwright.builder.example import example
from hookwright.spec import disk


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "set").mkdir()
    for path, text in apply(
        example(), Action("add-starter", value="deny-destructive", values={"agent_level": "on"})
    ).files.items():
        (tmp_path / "set" / path).write_text(text, "utf-8")
    return tmp_path / "set"


def bodies(path):
    return sorted(json.dumps(d.body(), sort_keys=True) for d in disk.load([path]).documents)


@pytest.mark.parametrize("layout", ["folder", "recipe"])
@pytest.mark.parametrize("to", ["out", "out.zip"])
def test_an_export_reads_back_as_the_same_documents(hookwright, folder, layout, to):
    assert hookwright("export", "set", "--to", to, "--layout", layout).returncode == 0
    assert len(bodies(folder)) == 2
    assert bodies(folder.parent / to) == bodies(folder)


def test_a_recipe_keeps_instructions_in_a_side_file(hookwright, folder):
    hookwright("export", "set", "--to", "out", "--layout", "recipe")
    agent = (folder.parent / "out/config/subagents/my_hooked_agent.yaml").read_text("utf-8")
    assert "instructions: subagents/my_hooked_agent.instructions.md" in agent
    assert (folder.parent / "out/config/hooks/deny-destructive.yaml").is_file()


def test_an_export_overwrites_nothing(hookwright, folder):
    result = hookwright("export", "set", "--to", "set")
    assert (result.returncode, "already exists" in result.stderr) == (2, True)
