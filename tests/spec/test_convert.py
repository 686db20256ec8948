import json

import pytest

from hookwright.spec import disk

TEXT = "hooks:\n  Stop:\n    - prompt: |\n        Está completo? 🚀\n        $ARGUMENTS\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_converts_alike_however_it_was_saved(hookwright, tmp_path, encoding, newline):
    (tmp_path / "Guard.YAML").write_text(TEXT, encoding, newline=newline)
    assert json.loads(hookwright("convert", "Guard.YAML", "--to", "json").stdout) == {
        "name": "Guard",
        "type": "ExtendedAgent",
        "tags": [],
        "properties": {
            "hooks": {"Stop": [{"prompt": "Está completo? 🚀\n$ARGUMENTS\n"}]},
            "handoffs": [],
        },
    }


def test_a_fragment_takes_the_name_given(hookwright, tmp_path):
    (tmp_path / "a.yaml").write_text(TEXT, "utf-8")
    assert (
        "name: triage" in hookwright("convert", "a.yaml", "--to", "yaml", "--name", "triage").stdout
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "no such file"), (b"a: [", "not valid YAML"), (b"a: \xe9", "UTF-8"), (b"", "No Azure")],
)
def test_unreadable_input_exits_2_with_the_cause(hookwright, tmp_path, content, words):
    if content is not None:
        (tmp_path / "a.yaml").write_bytes(content)
    result = hookwright("convert", "a.yaml", "--to", "json")
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize("name", ["../secret.md", "link.md"])
def test_a_side_file_outside_the_folder_is_not_read(tmp_path, name):
    (tmp_path / "secret.md").write_text("private")
    (folder := tmp_path / "repo").mkdir()
    (folder / "link.md").symlink_to(tmp_path / "secret.md")
    (folder / "a.yaml").write_text(f"name: a\ninstructions: {name}\nhooks: {{}}")
    (document,) = disk.load([folder]).documents
    assert document.missing_side_files == {("properties", "instructions"): name}
