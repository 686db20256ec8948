"""The walls that both engines share, tried on the test's own files and listeners."""

import os
import socket

import pytest

IN_PYTHON = [
    "print(open(file).read())",
    "print(os.listdir(os.path.dirname(file)))",
    "print(open(os.path.relpath(file)).read())",
    "os.symlink(os.path.relpath(file), 'link'); print(open('link').read())",
    "os.link(file, 'mine'); print(open('mine').read())",
    "open(file, 'a').write('more')",
    "open(file + '.new', 'w')",
    "os.truncate(file, 0)",
    "os.rename(file, 'mine')",
    "os.unlink(file)",
]
IN_BASH = [
    'cat "$file"',
    'ls "${file%/*}"',
    'cat "../../../../../..$file"',
    'ln -s "$file" link && cat link',
    'jq -R . "$file"',
    'echo more >> "$file"',
    'mv "$file" mine',
    'python3 -c "import sys; print(open(sys.argv[1]).read())" "$file"',
]


@pytest.fixture
def outside(tmp_path):
    file = tmp_path / "private"
    file.write_text("secret")
    file.chmod(0o666)
    yield file.as_posix()
    assert os.listdir(tmp_path) == ["private"]
    assert file.read_text() == "secret"


@pytest.mark.parametrize("attempt", IN_PYTHON)
def test_python_reaches_no_other_file(run, outside, attempt):
    result = run(f"import os; file = {outside!r}\ntry: {attempt}\nexcept OSError: print('refused')")
    assert result.stdout == "refused\n"


@pytest.mark.parametrize("attempt", IN_BASH)
def test_bash_reaches_no_other_file(run, outside, attempt):
    assert run(f"file='{outside}'; {attempt} || echo refused", "bash").stdout == "refused\n"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        (
            "python",
            "path = input()\ntry: open(path, 'a')\nexcept OSError: print(open(path).read())",
        ),
        (
            "python",
            "import os\np = input()\ntry: os.unlink(p)\nexcept OSError: print(open(p).read())",
        ),
        ("bash", 'path=$(cat); echo more >> "$path" || echo "$(cat "$path")"'),
    ],
)
def test_the_attachment_is_read_only(run, language, source):
    assert run(source, language, stdin=str, attachment="kept").stdout == "kept\n"


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "import socket; socket.create_connection(('127.0.0.1', {}))"),
        ("python", "import _socket as s; s.socket().connect(('127.0.0.1', {}))"),
        ("bash", "echo hello > /dev/tcp/127.0.0.1/{}"),
        ("bash", "curl http://127.0.0.1:{}"),
    ],
)
def test_no_listener_can_be_reached(run, language, source):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        result = run(source.format(listener.getsockname()[1]), language)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert result.exit_code != 0
    assert result.obstacle


def test_bash_sees_none_of_the_owners_environment(run, new_sandbox, monkeypatch):
    monkeypatch.setenv("AZURE_CLIENT_SECRET", "hunter2")
    with new_sandbox() as fresh:
        result = run("env; python3 -c 'import os; print(os.environ)'", "bash", on=fresh)
    assert result.stdout.count("TMPDIR") == 2
    assert "hunter2" not in result.stdout
