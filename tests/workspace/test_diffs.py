from hypothesis import given
from hypothesis import strategies as st

from hookwright.workspace.diffs import file_diffs

texts = st.lists(st.sampled_from(["a\n", "b\n", "a\r\n", "+\n", "@@\n", "c"]), max_size=30).map(
    "".join
)


def patched(old, lines):
    """Applies a diff, checking each kept or removed line on the way."""
    old, new = old.splitlines(keepends=True), []
    for line in lines:
        if line[0] == "@":
            while len(new) < int(line.split()[-1]) - 1:
                new.append(old.pop(0))
        if line[0] in " -":
            assert old.pop(0) == line[1:]
        if line[0] in " +":
            new.append(line[1:])
    return "".join(new + old)


@given(texts, texts, texts, texts)
def test_a_diff_turns_the_old_text_into_the_new(start, old, new, end):
    old, new = start + old + end, start + new + end
    diffs = file_diffs({"file": old}, {"file": new})
    assert patched(old, diffs[0].lines if diffs else []) == new


def test_a_huge_file_gets_a_short_diff_for_one_edit_and_a_true_one_for_many():
    lines = [f"{index % 150}\n" for index in range(50_000)]
    old, edited = "".join(lines), "".join([*lines[:9000], "new\n", *lines[9000:]])
    [small] = file_diffs({"file": old}, {"file": edited})
    assert (small.count("+"), small.count("-"), len(small.lines)) == (1, 0, 8)
    [large] = file_diffs({"file": old}, {"file": "".join(lines[::-1])})
    assert patched(old, large.lines) == "".join(lines[::-1])


def test_a_character_that_would_reorder_a_line_is_spelled_out():
    assert file_diffs({}, {"file": "exit 0 #\u202e"})[0].lines[1] == "+exit 0 #<U+202E>"
