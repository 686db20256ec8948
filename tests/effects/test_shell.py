"""The classifier's own shell reader, against tree-sitter's."""

from hypothesis import given, settings
from hypothesis import strategies as st

from hookwright.effects.shell import read_shell
from hookwright.shell import parse, simple_commands

WORDS = st.sampled_from(
    ["a", "-n", "x/y.z", "'it is'", '"it\'s"', "'a;b'", '"a|b"', "a\\ b", "a#b", "'#'", "b'c'\"d\"",
     '"a\\"b"', "--k=v", "'$(no)'", '"a\nb"', "''", "done", "in"]
)  # fmt: skip
SIMPLE = st.builds(
    lambda program, words, ending: " ".join([program, *words]) + ending,
    st.sampled_from(["one", "two", "/bin/three", "'four'"]),
    st.lists(WORDS, max_size=4),
    st.sampled_from(["", " > out", " 2>&1", " < in.txt"]),
)
SHAPES = [
    "{} && {}", "{} || {}", "{} | {}", "{}; {}", "{}\n{}", "{} # it's a note\n{}", "( {} ) && {}",
    "{{ {}; }}; {}", "if {}; then {}; fi", "while {}; do\n{}\ndone", "for v in a; do {}; {}; done",
    "case v in a|b) {};; *) {};; esac", "f() {{ {}; }}; {}", 'V="$( {} )"; {}',
    "{}\ncat <<'END'\nit's $(no)\nEND\n{}", "{} |\n{}",
]  # fmt: skip


def shaped(inner):
    return st.builds(str.format, st.sampled_from(SHAPES), inner, inner)


PROGRAMS = {"one", "two", "/bin/three", "four", "no"}


def commands_of(calls):
    return sorted(words for words in calls if words and words[0] in PROGRAMS)


@settings(max_examples=400)
@given(shaped(SIMPLE | shaped(SIMPLE)))
def test_both_find_the_same_commands_with_the_same_words(text):
    theirs = [[word.literal for word in each.words] for each in simple_commands(parse(text))]
    ours = [call.words for call in read_shell(text)]
    assert commands_of(ours) == commands_of(theirs)
