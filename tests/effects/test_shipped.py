import ast
import json
import subprocess
import sys
from importlib.resources import files

import pytest

from hookwright.effects import shipped
from hookwright.effects.joining import SOURCES
from hookwright.effects.shipped import current_text, state_of
from tests.effects.labelled import input_of, labelled_calls

GUARD = current_text("command_guard")


def top_level_names(source):
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.append(statement.name)
        elif isinstance(statement, ast.Assign):
            names += [node.id for node in ast.walk(statement.targets[0]) if hasattr(node, "id")]
    return [name for name in names if name != "TYPE_CHECKING"]


def instructions(source):
    """Every name, attribute and constant in the functions, apart from docstrings and types."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if hasattr(node, field):
                setattr(node, field, None)
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node):
            del node.body[0]
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    return sorted(
        repr(getattr(node, field))
        for function in functions
        for node in ast.walk(function)
        for field in ("id", "attr", "arg", "value")
        if isinstance(getattr(node, field, None), str | int)
    )


def test_the_joined_file_holds_each_modules_code_once():
    sources = [files("hookwright.effects").joinpath(f"{name}.py").read_text() for name in SOURCES]
    names = [name for source in sources for name in top_level_names(source)]
    assert top_level_names(GUARD) == names
    assert len(set(names)) == len(names)
    assert instructions(GUARD) == instructions("\n".join(sources))


def run_alone(tmp_path, code, stdin=""):
    script = tmp_path / "alone.py"
    script.write_text(f"{GUARD}\nimport sys\n{code}")
    command = [sys.executable, "-I", "-S", "-W", "error", script]
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def test_it_gives_every_labelled_effect_with_the_standard_library_alone(tmp_path):
    calls = [(tool, input_of(tool, text)) for _, tool, text in labelled_calls()]
    code = "for call in json.load(sys.stdin): print(classify_call(*call).gravest.effect)"
    effects = run_alone(tmp_path, code, json.dumps(calls)).split()
    assert effects == [effect for effect, _, _ in labelled_calls()]


def test_a_shell_call_imports_nothing_slow(tmp_path):
    code = "classify_call('RunInTerminal', {'command': 'az vm list'})\nprint(*sys.modules)"
    slow = {"ast", "typing", "dataclasses", "datetime", "pathlib", "inspect"}
    assert not slow & set(run_alone(tmp_path, code).split())


@pytest.mark.parametrize("module", ["command_guard", "secret_shapes"])
def test_a_copy_tells_its_age(module):
    text = current_text(module)
    version = f"version {shipped.VERSION},"
    assert state_of(module, text) == "current"
    assert state_of(module, text.replace(version, "version 0,")) == "older"
    assert state_of(module, text.replace(version, "version 999,")) == "newer"
    assert state_of(module, text + "# mine\n") == "edited"
    assert state_of(module, "import json\n") is None


@pytest.mark.parametrize("module", shipped.DIGESTS)
def test_the_recorded_digest_is_that_of_the_current_file(module):
    first_line = current_text(module).partition("\n")[0]
    assert shipped.DIGESTS[module] in first_line, "copy the new digest into shipped.DIGESTS"
