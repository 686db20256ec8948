"""Two teams with one `id`, or with none, must not take each other's hooks for their own."""

import shutil
import subprocess

import pytest

from tests.deploy.bodies import agent, hook, prompt

OURS, THEIRS = "https://git.example/shop/sre.git", "https://git.example/payments/sre.git"


@pytest.fixture
def clone(tmp_path):
    def make(folder, remote):
        subprocess.run(["git", "init", "-q", tmp_path / folder], check=True)
        subprocess.run(
            ["git", "-C", tmp_path / folder, "remote", "add", "origin", remote], check=True
        )

    return make


@pytest.fixture
def push(site, save, run, tmp_path):
    """Makes the folder a project that has just these hooks, and pushes it with --prune."""

    def push_hooks(folder, *names, flags=(), word="owner", keeps_journal=False):
        shutil.rmtree(tmp_path / folder, ignore_errors=True)
        if not keeps_journal:
            shutil.rmtree(tmp_path / ".hookwright", ignore_errors=True)
        project = {"id": "7f3a9c2e", "environments": {"dev": {"targets": [site.url]}}}
        save(project, f"{folder}/hookwright.yaml")
        for name in names:
            save(hook(name, prompt(word)), f"{folder}/{name}.json")
        return run("push", folder, "--yes", "--prune", *flags)

    return push_hooks


@pytest.mark.parametrize("keeps_journal", [False, True])
@pytest.mark.parametrize("copy", ["b/hooks", "a/copy"])
def test_a_copy_in_git_never_prunes_the_originals_hooks(site, clone, push, copy, keeps_journal):
    clone("a", OURS)
    clone("b", THEIRS)
    push("a/hooks", "gate", "first")
    pushed = push(copy, "gate", "second", keeps_journal=keeps_journal)
    assert (pushed.code, "an id of its own" in pushed.stdout) == (0, True)
    push("a/hooks", "first", keeps_journal=keeps_journal)
    assert site.hook_names() == ["first", "gate", "second"]
    push(copy, "second", flags=["--force"], keeps_journal=keeps_journal)
    assert site.hook_names() == ["first", "second"]


@pytest.mark.parametrize(
    "remotes",
    [
        (OURS, "git@git.example:Shop/sre"),
        ("https://org@devops.example/org/shop/_git/sre", "git@ssh.devops.example:v3/org/shop/sre"),
    ],
)
def test_another_clone_prunes_a_hook_that_was_renamed(site, clone, push, remotes):
    clone("laptop", remotes[0])
    clone("runner", remotes[1])
    push("laptop/hooks", "gate")
    assert (push("runner/hooks", "renamed").code, site.hook_names()) == (0, ["renamed"])


def test_a_project_that_moved_takes_its_hooks_over_with_one_forced_push(site, clone, push):
    clone("a", OURS)
    push("a/hooks", "gate", "old")
    assert push("a/moved", "gate", "old", word="impact").code == 1
    push("a/moved", "gate", "old", flags=["--force"])
    assert (push("a/moved", "gate", word="impact").code, site.hook_names()) == (0, ["gate"])


@pytest.mark.parametrize("keeps_journal", [False, True])
@pytest.mark.parametrize("hooks", [["second"], ["gate", "second"]])
def test_without_git_a_copy_with_hooks_of_its_own_is_refused(site, push, hooks, keeps_journal):
    push("a", "gate", "first")
    refused = push("b", *hooks, keeps_journal=keeps_journal)
    assert ("an id of its own" in refused.stderr, site.hook_names()) == (True, ["first", "gate"])


def test_without_git_the_original_does_not_prune_what_a_copy_added(site, push):
    push("a", "gate")
    push("b", "gate", "second", keeps_journal=True)
    assert (push("a", "gate", keeps_journal=True).code, site.hook_names()) == (
        1,
        ["gate", "second"],
    )


def test_two_repositories_without_an_id_do_not_replace_each_others_hooks(site, clone, save, run):
    for folder, remote in (("a", OURS), ("b", THEIRS)):
        clone(folder, remote)
        save(agent(hooks={"Stop": [prompt(folder)]}), f"{folder}/triage.json")
    assert [run("push", folder, "--yes", "--target", site.url).code for folder in "ab"] == [0, 1]
