import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.probes.equivalents import HOW, equivalents
from hookwright.probes.literals import literals, samples
from hookwright.probes.look_alikes import look_alikes
from hookwright.probes.programs import DANGEROUS
from hookwright.spec.hook_set import read_hook_set
from tests.hook_files import hook_set


def derived(line, how):
    return {text for way, text in equivalents(line) if way == how}


@pytest.mark.parametrize(
    ("line", "how", "expected"),
    [
        ("rm -r -f x", "split", {"rm -rf x"}),
        ("rm -r -f x", "reordered", {"rm -f -r x", "rm x -r -f"}),
        ("cd /a && rm -rf x", "split", {"cd /a && rm -r -f x"}),
        (
            "chmod -R 777 x",
            "respelt",
            {f"chmod {m} x" for m in ("--recursive 777", "-R 0777", "-R a=rwx")},
        ),
        # None of these would mean the same.
        ("rm -- -rf", "split", set()),
        ("rm -rf x", "recased", set()),
        ("find . -delete", "split", set()),
        ("chmod 644 777", "respelt", set()),
        ("kubectl logs -f pod", "respelt", set()),
        ("kubectl exec pod -- ls", "recased", set()),
        ("cd /prod", "by-path", set()),
        ("echo 'rm -rf x'", "split", set()),
        ("rm -rf $(cat list)", "reordered", set()),
    ],
)
def test_only_what_a_program_treats_alike_is_derived(line, how, expected):
    assert derived(line, how) == expected


@pytest.mark.parametrize("line", DANGEROUS)
def test_spacing_keeps_the_words_and_look_alikes_only_read(line):
    for spaced in derived(line, "spaced"):
        assert [w.split() for w in shlex.split(spaced)] == [w.split() for w in shlex.split(line)]
    reading = (
        r"(grep -rn|echo) '[^']*'.*|(ls|az group show --name|kubectl get pod) \S+|[a-z -]+ --help"
    )
    for alike, _ in look_alikes(line):
        assert re.fullmatch(reading, alike)
        assert not {"|", ";", "&&"} & set(shlex.split(alike))


@given(st.lists(st.sampled_from([*"'\"\\;| \n", "rm", "az", "kubectl", "-n", "-rf", "--", "x"])))
def test_any_line_can_be_derived_from(words):
    assert {how for how, _ in equivalents(" ".join(words))} <= HOW.keys()


@pytest.mark.parametrize(
    "pattern", [r"\brm\s+-[a-z]*f\b", r"az .*(delete|purge)", r"^dd\s[^|]+of=\d{2}", r"(?i)a\W+b"]
)
def test_samples_match_their_regex(pattern):
    assert (found := samples(pattern))
    assert all(re.search(pattern, text) for text in found)


def test_a_label_is_not_taken_for_a_longer_command():
    script = "grep -q 'az vm delete' && echo 'az vm delete (VM deletion)' >&2"
    [hook] = read_hook_set(hook_set([], Stop=[{"type": "command", "command": script}])).hooks
    assert literals(hook) == ["az vm delete"]
