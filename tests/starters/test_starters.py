import pytest

from hookwright.errors import HookwrightError
from hookwright.simulation.steps import ToolCall
from hookwright.starters import STARTERS
from tests.simulation.play import global_hook, play, verdicts

AWKWARD = """it's "done" \\n $ARGUMENTS {{tries}} ação 🚀"""


def body(key, **typed):
    built = STARTERS[key].build(typed)
    return global_hook(built.event, built.fields)


def verdict_on(sandbox, key, command):
    call = ToolCall("RunShellCommand", {"command": command})
    return verdicts(play(sandbox, body(key), call=call))[0]


@pytest.mark.parametrize("key", ["marker-prompt", "marker-script"])
def test_the_users_text_stays_data(sandbox, key):
    turn = play(sandbox, body(key, marker=AWKWARD))
    assert (turn["outcome"], turn["final_output"]) == ("passed", f"4 {AWKWARD}")


@pytest.mark.parametrize("key", ["marker-script", "required-sections", "no-secrets"])
def test_a_stop_script_ends_its_own_loop(sandbox, key):
    turn = play(sandbox, body(key, tries="2"), replies=["Password=not-a-real-one " * 80])
    assert (turn["outcome"], turn["rejections"]) == ("passed", 2)


@pytest.mark.parametrize(
    "command",
    [
        "rm -fr /srv",
        "sudo -u app /bin/rm --force -R /srv",
        "true;X=1 \\rm -r \\\n -f /srv",
        "bash -c 'rm -rf /srv'",
        'echo "$(rm -rf /srv)"',
        "kubectl -n logs delete pod a",
        "az --only-show-errors group DELETE -n a",
        "helm del shop",
        "terraform apply -destroy",
    ],
)
def test_destructive_commands_are_denied_however_they_are_spelt(sandbox, command):
    assert verdict_on(sandbox, "deny-destructive", command) == "reject"


@pytest.mark.parametrize(
    "command",
    ["echo 'rm -rf /'", "rm a.txt", "kubectl logs delete", "az vm delete --help", "it's", ""],
)
def test_look_alikes_are_let_through(sandbox, command):
    assert verdict_on(sandbox, "deny-destructive", command) == "pass"


def test_products_are_not_production(sandbox):
    assert verdict_on(sandbox, "ask-production", "kubectl delete pod products") == "pass"
    assert verdict_on(sandbox, "ask-production", "kubectl delete pod a -n shop-PROD") == "ask"


@pytest.mark.parametrize("typed", [{"marker": " "}, {"tries": "26"}, {"tries": "x"}])
def test_a_bad_answer_is_named(typed):
    with pytest.raises(HookwrightError, match=r"Marker|Rejections"):
        STARTERS["marker-script"].build(typed)
