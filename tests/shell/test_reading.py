import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookwright.shell import ShellSyntaxError, all_words, parse, simple_commands
from hookwright.shell.syntax import Variable


def commands(text):
    return [[word.literal for word in each.words] for each in simple_commands(parse(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a 'b c' \"d\"e\\ f # g", [["a", "b c", "de f"]]),
        ("echo é 'ü' && ls", [["echo", "é", "ü"], ["ls"]]),
        ("a >&2 b c", [["a", "b", "c"]]),
        ("for n in ; do a; done; echo for n in; b", [["a"], ["echo", "for", "n", "in"], ["b"]]),
        ("a\n\\rm x", [["a"], ["rm", "x"]]),
        ("ec\\\nho a \\\n b", [["echo", "a", "b"]]),
        ("a | b\nc | d | e # f\ng <h\n", [["a"], ["b"], ["c"], ["d"], ["e"], ["g"]]),
        ("jq . 2>/dev/null <<<b", [["jq", "."]]),
        ("python3 - <<END\nx\nEND", [["python3", "-"]]),
        ("cat <<END | a && b\n  $(c)\nEND\nd", [["cat"], ["c"], ["a"], ["b"], ["d"]]),
        ("if a <<'END'; then b; fi\n'c\nEND\nd", [["a"], ["b"], ["d"]]),
        ("x=$(grep ^a$|b c$)", [[], ["grep", "^a$"], ["b", "c$"]]),
        ("[ a -o \\( b \\) ]", [["[", "a", "-o", "(", "b", ")", "]"]]),
        ("[ a == b ]; c", [["[", "a", "==", "b", "]"], ["c"]]),
        ('[[ a == *"b c"* ]]', [["[[", "a", "==", "*b c*", "]]"]]),
        ("x=${y:-$(a)}; f() { b; }", [[], ["a"], ["b"]]),
        ("case $(a) in b) c;; esac; until d; do e; done", [["a"], ["c"], ["d"], ["e"]]),
        ("if a; then b; elif c; then d; else e; fi", [["a"], ["b"], ["c"], ["d"], ["e"]]),
    ],
)
def test_commands_are_cut_as_bash_cuts_them(text, expected):
    assert commands(text) == expected


def test_a_redirection_belongs_to_the_last_command_before_it():
    [[first, second]] = parse("a && ! b | c >f 2>&1")
    assert (second.joint, second.is_negated) == ("&&", True)
    assert first.commands[0].redirections == second.commands[0].redirections == []
    assert [(each.operator, each.target.literal) for each in second.commands[1].redirections] == [
        (">", "f"),
        ("2>&", "1"),
    ]


@pytest.mark.parametrize(
    "text", ['echo "  $a $b "', "echo $a-c/$b.e", "cat <<END\n  $a\n${b}\nEND", "x=$a$b"]
)
def test_variables_are_found_wherever_they_stand(text):
    parts = [part for word in all_words(parse(text)) for part in word.parts]
    assert [part.name for part in parts if isinstance(part, Variable)] == ["a", "b"]


@pytest.mark.parametrize("text", ["echo 'a", "if a; then b", "a |", "fi", "print(1)", "$(" * 3000])
def test_what_bash_refuses_is_refused(text):
    with pytest.raises(ShellSyntaxError):
        parse(text)


PIECES = ["a", "-b", "é", "'c d'", "'\\'", '"e \\" f"', '"\\n"', "\\ ", "\\$", "''", "x=1", '"#"']


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=3), min_size=1, max_size=6))
def test_words_have_the_text_that_bash_gives_them(words):
    line = "printf '%s\\n' " + " ".join("".join(pieces) for pieces in words)
    printed = subprocess.run(["bash", "-c", line], capture_output=True, encoding="utf-8").stdout
    assert commands(line)[0][2:] == printed.split("\n")[:-1]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*" \n;|&<>(){}[]$`'\"\\#=a", "if ", "case ", "<<", "\ud800"])))
def test_any_text_is_read_or_refused(pieces):
    text = "".join(pieces)
    try:
        block = parse(text)
    except ShellSyntaxError as error:
        assert 0 <= error.offset <= len(text) + 1
    else:
        assert all(text[word.start : word.end] == word.source for word in all_words(block))


def test_the_grammar_is_loaded_only_when_a_script_is_read():
    code = "import sys, hookwright.lint, hookwright.shell; sys.exit('tree_sitter' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
