import json
import os

import pytest

from tests.support import need_program


@pytest.mark.parametrize(
    ("language", "source"),
    [
        ("python", "print(open(input()).read(), end='')"),
        ("bash", 'cat "$(cat /dev/stdin)"'),
        ("bash", "python3 -c \"print(open(input()).read(), end='')\""),
    ],
)
def test_the_input_names_the_attachment(run, language, source):
    result = run(source, language, stdin=lambda path: path, attachment="ação 🚀")
    assert (result.stdout, result.stderr, result.exit_code) == ("ação 🚀", "", 0)
    assert result.stdin.endswith("transcript.txt")


@pytest.mark.parametrize(
    ("language", "source"), [("python", "print(open(0).read(), end='')"), ("bash", "cat")]
)
def test_a_large_input_comes_through_and_leaves_no_tail_for_the_next(run, language, source):
    for text in "é🚀\n" * 140_000, "short":
        assert run(source, language, stdin=text).stdout == text


def test_text_that_is_not_unicode_does_not_break_a_run(run):
    source = "import json, os; os.write(1, b'\\xff'); print(ascii(json.load(open(0))))"
    assert run(source, stdin='"\ud800"').stdout == "\ufffd'\\ud800'\n"


def test_bash_has_its_usual_tools(run):
    need_program("jq")
    result = run(
        """
        set -euo pipefail
        context=$(cat)
        jq -r .name <<< "$context"
        file=$(mktemp); touch "$file" other; mkdir sub; cp other sub; mv sub/other moved
        cat > "$file" <<END
        $(head -c 100000 /dev/zero | tr '\\0' x)
        END
        wc -c < "$file"; ls -l > /dev/null; date -u +%Z
        diff <(echo a) <(echo a) && echo b | sort | awk '{print $1}' | grep -E b | sed s/b/c/
        timeout 0.05 sleep 5 || echo "timeout $?"
        echo note > /dev/stderr
        """,
        "bash",
        stdin='{"name": "ação"}',
    )
    assert (result.stdout, result.stderr) == ("ação\n100001\nUTC\nc\ntimeout 124\n", "note\n")


def test_output_that_trails_the_script_still_arrives(run):
    assert run("exec > >(cat); echo late", "bash").stdout == "late\n"


def test_the_environment_is_clean(run, new_sandbox, monkeypatch):
    monkeypatch.setenv("AZURE_CLIENT_SECRET", "hunter2")
    with new_sandbox() as fresh:
        result = run("import json, os; print(json.dumps(list(os.environ)))", on=fresh)
    names = {name for name in json.loads(result.stdout) if not name.startswith(("LC_", "__"))}
    assert names - {"MALLOC_ARENA_MAX"} == {"PATH", "HOME", "TMPDIR", "LANG", "TZ"}


@pytest.mark.only_on("native")
def test_a_script_holds_no_descriptor_but_its_three(run):
    source = "import os; print([n for n in range(256) if os.path.exists(f'/dev/fd/{n}')])"
    assert run(source).stdout == "[0, 1, 2]\n"


@pytest.mark.only_on("native")
def test_low_priority_scripts_give_way(run, new_sandbox):
    with new_sandbox(low_priority=True) as polite:
        assert int(run("nice", "bash", on=polite).stdout) == min(os.nice(0) + 10, 19)


@pytest.mark.only_on("native")
def test_an_unconfined_script_reads_its_users_files_but_keeps_its_time_limit(
    run, new_sandbox, tmp_path
):
    (tmp_path / "own").write_text("mine")
    with new_sandbox(unconfined=True) as trusting:
        assert run(f"cat {tmp_path}/own", "bash", on=trusting).stdout == "mine"
        assert run("sleep 30", "bash", on=trusting, timeout=0.1).timed_out
