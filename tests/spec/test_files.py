"""Finding users' files, and giving them back."""

import io
import os
import stat
import subprocess
import sys
import tempfile
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.errors import HookwrightError
from hookwright.spec import archive, disk, edit, writing
from hookwright.spec.gather import Gathering
from hookwright.spec.hook_files import read_file, read_if_about_hooks
from hookwright.spec.hook_set import read_hook_set
from hookwright.spec.layouts import lay_out
from tests.hook_files import write

HOOK = "# é\nname: g\neventType: Stop\nhook:\n  prompt: Hi\n"
TEXTS = {
    "infra/sre/config/hooks/x.yaml": HOOK.replace("Hi", "rubric.md"),
    "infra/sre/config/hooks/rubric.md": "One.\n\nTwo 🚀",
    "infra/sre/api.json": '{\n  "name": "a",\n  "hooks": {"Stop": [{"prompt": "Hi"}]}\n}\n',
    "infra/sre/x.test.yaml": "cases:\n- {answer: a}\n",
    "infra/sre/hookwright.yaml": "id: a\n",
}


@st.composite
def saved(draw, text):
    *lines, last = text.split("\n")
    # A lone CR before an empty line's LF would read as one CRLF.
    endings = draw(st.sampled_from([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]]))
    text = "".join(line + draw(st.sampled_from(endings)) for line in lines) + last
    encoding = draw(st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]))
    return (draw(st.sampled_from(["", "\ufeff"])) + text).encode(encoding)


def imported(files):
    members = archive.members(io.BytesIO(archive.pack(files)), "in.zip")
    gathering = Gathering()
    gathering.add_all(members, lambda name: members[name]() if name in members else None)
    return gathering.hook_set()


@given(st.fixed_dictionaries({path: saved(text) for path, text in TEXTS.items()}))
def test_import_then_export_is_the_identity_on_bytes_and_paths(files):
    hook_set = imported(files).require_readable()
    assert hook_set.files == TEXTS
    assert lay_out(hook_set, "folder") == files


@given(saved(HOOK))
def test_an_edit_changes_no_other_byte(data):
    hook_set = imported({"g.yaml": data})
    path = ("properties", "hook", "prompt")
    hook_set.files["g.yaml"] = edit.set_value(hook_set.documents[0], path, "Ho")
    changed = lay_out(hook_set, "folder")["g.yaml"]
    assert [(a, b) for a, b in zip(data, changed, strict=True) if a != b] == [(*b"io",)]


def test_the_export_command_keeps_bytes_and_whole_paths(hookwright, tmp_path):
    data = HOOK.replace("\n", "\r\n").encode("utf-8-sig")
    writing.write_bytes(tmp_path / "repo/infra/hooks/x.yaml", data)
    hookwright("export", "repo", "--to", "out.zip")
    hookwright("export", "out.zip", "--to", "again")
    assert (tmp_path / "again/infra/hooks/x.yaml").read_bytes() == data


WRAPPED = (
    "hooks:\n  Stop:\n  - prompt: {}one two\n      three four\n\n      five{}\n    timeout: 5\n"
)


@pytest.mark.parametrize("quotes", [(">\n      ", ""), (">-  # why\n      ", ""), ("", ""), "''"])
@pytest.mark.parametrize(
    ("old", "new"), [("two", "2"), ("three", "and three"), ("five", "five six")]
)
def test_a_small_edit_leaves_a_paragraph_wrapped(quotes, old, new):
    text = WRAPPED.format(*quotes)
    hook = read_file("a.yaml", text).documents[0].hooks[0]
    changed = edit.set_value(hook.document, hook.text_path, hook.text.replace(old, new))
    assert changed == text.replace(old, new)


@given(st.integers(1, 24), st.text("a \n", min_size=1, max_size=3))
def test_typing_anywhere_in_a_folded_field_keeps_its_value_and_its_neighbours(at, typed):
    hook = read_file("a.yaml", WRAPPED.format(">\n      ", "")).documents[0].hooks[0]
    value = hook.text[:at] + typed + hook.text[at:]
    changed = edit.set_value(hook.document, hook.text_path, value)
    assert read_file("a.yaml", changed).documents[0].hooks[0].fields == hook.fields | {
        "prompt": value
    }


@pytest.mark.parametrize(
    "text",
    [
        "name: g\nevent_type: pre_tool_use\nhook:\n  matcher: *\n",
        "hooks:\n  post-tool-use:\n  - matcher: *\n",
        "hooks:\n  Start:\n  - script: [\n",
        "api_version: azuresre.ai/v2\nkind: ExtendedAgnet\nspec: {hooks: {Stop: []}}\n",
        "metadata: {name: a}\nspec: {eventType: PreToolUse}\n",
        "metadata: {name: a}\nspec: {instructions: An agent with no hooks.}\n",
        "hooks: {stop: [{type: command, script: exit 2}]}\n",
    ],
)
def test_a_file_that_is_meant_for_the_service_is_never_passed_over(text):
    assert list(imported({"a.yaml": text, "b.yaml": HOOK}).files) == ["a.yaml", "b.yaml"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("values.yaml", "hooks: {start: {command: ./migrate.sh}}\n"),
        ("values.yaml", "hooks:\n  stop:\n  - command: drain\n"),
        ("load.test.yaml", "config: {target: x}\nscenarios:\n- flow:\n  - get: {expect: []}\n"),
        ("chart.test.yaml", "suite: a\ntests:\n- set:\n    hooks: {a: 1}\n  asserts: []\n"),
    ],
)
def test_another_tools_file_is_not_ours(path, text):
    assert imported({path: text}).files == {}


KEYS = [
    "hooks",
    "hook",
    "Stop",
    "event_type",
    "spec",
    "prompt",
    "type",
    "kind",
    "Instructions",
    "deny",
]
LEAVES = st.sampled_from(["Stop", "command", "HookV2", "bash", "pre_tool_use"])


@given(
    st.recursive(
        LEAVES,
        lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
        max_leaves=6,
    )
)
def test_a_folder_keeps_whatever_the_reader_can_read(value):
    text = repr(value).replace("'", '"')
    if read_file("a.json", text).documents:
        assert read_if_about_hooks("a.json", text, {}.get)


@pytest.mark.parametrize(
    "text",
    [
        "version https://git-lfs.example/spec/v1\noid sha256:0\n",
        "name: a\ntype: GlobalHok\npropertes: {eventType: Stop, hook: {prompt: Hi}}\n",
    ],
)
def test_a_hook_file_that_is_damaged_past_reading_is_named(text):
    hook_set = imported({"a.yaml": text, "b.yaml": HOOK})
    assert ([each.path for each in hook_set.skipped], hook_set.is_complete) == (["a.yaml"], False)


def test_linked_folders_are_read_and_dead_links_are_named(tmp_path):
    write(tmp_path, {"shared/g.yaml": HOOK.replace("Hi", "p.md"), "shared/p.md": "Hi", "set/x": ""})
    for name, target in {"linked": "../shared", "loop": ".", "up": "..", "gone.yaml": "no"}.items():
        (tmp_path / "set" / name).symlink_to(target)
    hook_set = disk.load([tmp_path / "set"])
    assert [hook.text for hook in hook_set.hooks] == ["Hi"]
    assert sorted(Path(each.path).name for each in hook_set.skipped) == ["gone.yaml", "up"]
    assert not hook_set.is_complete


def as_ordinary_user(folder, code):
    """Root may read and write anything, so it gives that up once the code is imported."""
    start = (
        "import os, pathlib; from hookwright.spec import disk, writing\n"
        "if os.geteuid() == 0: os.seteuid(65534)\n"
    )
    folder.chmod(0o777)
    command = [sys.executable, "-c", start + code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def test_what_cannot_be_read_is_named_and_stops_nothing(open_folder):
    write(open_folder, {"g.yaml": HOOK, "secret.json": "{}", "locked/h.yaml": HOOK})
    for name in ("secret.json", "locked"):
        (open_folder / name).chmod(0)
    code = "s = disk.load([pathlib.Path()]); print(len(s.hooks), *(e.path for e in s.skipped))"
    result = as_ordinary_user(open_folder, code)
    (open_folder / "locked").chmod(0o700)
    assert result.stdout.split() == ["1", "secret.json", "locked"], result.stderr


@pytest.fixture
def open_folder():
    """Pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize(
    ("path", "text", "words"),
    [
        (
            "push.sh",
            'BODY=\'{"eventType": "Stop"}\'\ncurl -d "$BODY" $URL\n',
            "builds a hook's JSON",
        ),
        ("guard.py", "import json\nif x: print({1: 2})\n", "`script: guard.py`"),
        ("pasted.yaml", "#!/bin/bash\nexit 2\n", "a shell script, not a hook file"),
    ],
)
def test_a_script_is_told_apart_from_bad_yaml(path, text, words):
    assert words in read_file(path, text).error.reason


@pytest.mark.parametrize(("in_yaml", "on_disk"), [("NFC", "NFD"), ("NFD", "NFC"), ("NFD", "NFD")])
def test_an_accent_matches_however_it_is_composed(in_yaml, on_disk):
    hook = HOOK.replace("Hi", unicodedata.normalize(in_yaml, "ação.md"))
    files = {"g.yaml": hook, unicodedata.normalize(on_disk, "ação.md"): "Found"}
    assert imported(files).hooks[0].text == "Found"


def test_a_side_file_that_is_sent_as_text_is_cleaned_like_one_from_disk():
    files = {"g.yaml": HOOK.replace("Hi", "p.md"), "p.md": "\ufeffOne\r\nTwo"}
    assert read_hook_set(files).hooks[0].text == "One\nTwo"


def test_a_zip_from_macos_has_its_names_read_as_utf8():
    packed = archive.pack({"aXXo.md": "x"}).replace(b"aXXo", "aço".encode())
    assert zipfile.ZipFile(io.BytesIO(packed)).namelist() != ["aço.md"]
    assert list(archive.members(io.BytesIO(packed), "a.zip")) == ["aço.md"]


def test_a_huge_list_is_refused_near_its_start():
    error = read_file("a.yaml", "hooks:\n  Stop:\n" + "  - prompt: a\n" * 10_001 + "[").error
    assert "over 10,000 entries" in error.reason


def test_a_write_keeps_the_form_the_mode_the_owner_and_the_link(tmp_path):
    real, link = tmp_path / "real.yaml", tmp_path / "link.yaml"
    real.write_bytes("a\r\n".encode("utf-16"))
    real.chmod(0o640)
    owner = (1234, 1234) if os.geteuid() == 0 else (os.getuid(), os.getgid())
    os.chown(real, *owner)
    link.symlink_to(real)
    writing.write_text(link, "b\n")
    after = real.stat()
    assert real.read_bytes() == "b\r\n".encode("utf-16")
    assert (stat.S_IMODE(after.st_mode), (after.st_uid, after.st_gid)) == (0o640, owner)
    assert link.is_symlink()


def test_a_read_only_file_is_left_alone(tmp_path):
    write(tmp_path, {"a.yaml": "old"})
    (tmp_path / "a.yaml").chmod(0o444)
    with pytest.raises(HookwrightError, match="read-only"):
        writing.write_text(tmp_path / "a.yaml", "new")
    assert (tmp_path / "a.yaml").read_text() == "old"


@pytest.mark.parametrize(
    "code",
    [
        "writing.write_text(pathlib.Path('a.py'), 'x' * 9000)",
        "writing.write_new_folder(pathlib.Path('out'), {'d/small': b'x', 'large': b'x' * 9000})",
    ],
)
def test_a_full_disk_leaves_nothing_half_written(tmp_path, code):
    resource = pytest.importorskip("resource")
    write(tmp_path, {"a.py": "old"})
    result = subprocess.run(
        [
            sys.executable,
            "-B",
            "-c",
            f"import pathlib; from hookwright.spec import writing; {code}",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert "was not written" in result.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.py": "old"}
