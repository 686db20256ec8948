from concurrent.futures import ThreadPoolExecutor

import pytest

from hookwright.errors import HookwrightError
from hookwright.workspace import audit, hook_sets, library, revisions
from tests.databases import on_both_databases

FILES = {"guard.yaml": "hooks: {}\r\n# ação 🙂\x00", "guard.test.yaml": "cases: []\n"}


@pytest.fixture
def set_id(db, author):
    return hook_sets.create(db, author, "Guards", FILES, ["Prod"]).id


@on_both_databases
def test_every_change_is_kept_exactly_and_audited(database, db, author, set_id):
    hook_sets.save(db, author, set_id, 1, {"guard.yaml": "two"}, "Drop the suite")
    hook_sets.restore(db, author, set_id, 1)
    hook_sets.describe(db, author, set_id, "  Shell   guards ", ["On call", "prod"])
    hook_sets.delete(db, author, set_id)
    with pytest.raises(hook_sets.DeletedError):
        hook_sets.save(db, author, set_id, 3, {})
    hook_sets.undelete(db, author, set_id)

    with database.session() as fresh:
        found = hook_sets.get(fresh, set_id)
        assert (found.name, found.tags) == ("Shell guards", ["on-call", "prod"])
        assert list(hook_sets.latest(fresh, found).files.items()) == list(FILES.items())
        third, second, first = revisions.history(fresh, set_id).rows
        assert third.digest == first.digest != second.digest
        assert [event.action for event in audit.search(fresh, audit.Filter()).rows[::-1]] == [
            "set.created", "set.saved", "revision.restored", "set.renamed", "set.tagged",
            "set.deleted", "set.undeleted",
        ]  # fmt: skip


def test_edits_to_different_files_are_merged(db, author, colleague, set_id):
    hook_sets.save(db, colleague, set_id, 1, {"guard.yaml": FILES["guard.yaml"], "new": "theirs"})
    saved = hook_sets.save(db, author, set_id, 1, FILES | {"guard.yaml": "mine"})
    assert saved.files == {"guard.yaml": "mine", "new": "theirs"}


@pytest.mark.parametrize("theirs", [{"guard.yaml": "theirs"}, {}], ids=["edited", "removed"])
def test_edits_to_one_file_conflict_and_lose_neither_side(db, author, colleague, set_id, theirs):
    hook_sets.save(db, colleague, set_id, 1, theirs | {"new": "also theirs"})
    mine = FILES | {"guard.yaml": "mine"}
    with pytest.raises(hook_sets.ConflictError, match="colleague saved revision 2") as caught:
        hook_sets.save(db, author, set_id, 1, mine)
    conflict = caught.value
    assert conflict.paths == ["guard.yaml"]
    assert conflict.theirs.files == theirs | {"new": "also theirs"}
    assert conflict.merges["mine"] == {"guard.yaml": "mine", "new": "also theirs"}
    assert hook_sets.get(db, set_id).revision == 2


@on_both_databases
def test_simultaneous_saves_all_land(database, db, author, set_id):
    def save(index):
        with database.session() as own:
            return hook_sets.save(own, author, set_id, 1, FILES | {f"{index}.txt": ""}).number

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(save, range(16))) == list(range(2, 18))
    assert len(revisions.get(db, set_id, 17).files) == len(FILES) + 16


def test_writers_are_traced_through_restores_reverts_and_duplicates(db, person, author, set_id):
    second, third, restorer, retyper, copier = map(person, "bcdef")
    hook_sets.save(db, second, set_id, 1, {"a": "2"})
    hook_sets.save(db, third, set_id, 2, {"a": "3"})
    hook_sets.restore(db, restorer, set_id, 2)
    hook_sets.save(db, retyper, set_id, 4, FILES)
    copy = hook_sets.duplicate(db, copier, set_id)

    def ids(*people):
        return {someone.id for someone in people}

    assert revisions.writers_between(db, set_id, 2, 3) == ids(third)
    assert revisions.writers_between(db, set_id, 3, 3) == set()
    assert revisions.writers_between(db, set_id, 3, 4) == ids(restorer, second, author)
    assert revisions.writers_between(db, set_id, 4, 5) == ids(retyper, author)
    assert revisions.writers_between(db, set_id, 3, 2) == ids(second, author)
    everyone = ids(author, second, third, restorer, retyper, copier)
    assert revisions.writers_between(db, copy.id, None, 1) == everyone


@pytest.mark.parametrize(
    "files",
    [
        *({path: ""} for path in ["", "/a", "../a", "a//b", "a\\b", "C:a", "a\n", "a" * 241]),
        {"a.yaml": "", "A.YAML": ""},
        {"a": "", "a/b": ""},
        {"a": "\ud83d"},
        {"a": "é" * 2_500_001},
        {str(index): "" for index in range(1001)},
    ],
    ids=lambda files: ascii(next(iter(files))[:10]),
)
def test_content_that_could_not_be_a_folder_is_refused(files):
    with pytest.raises(HookwrightError):
        hook_sets.check(files)


@on_both_databases
def test_search_ignores_case_and_takes_wildcards_as_text(db, author, colleague, set_id):
    hook_sets.create(db, colleague, "PRODUÇÃO 100%", {"audit.yaml": ""}, ["production"])

    def names(*text, **filters):
        return [found.name for found in library.search(db, *text, **filters).rows]

    assert names() == ["PRODUÇÃO 100%", "Guards"]
    assert names("produção AUDIT") == names("%") == ["PRODUÇÃO 100%"]
    assert names(tag="prod") == names(owner_id=author.id) == ["Guards"]
    assert names("_") == names("\x00") == names(deleted=True) == []


@on_both_databases
def test_paging_visits_each_hook_set_once(db, author):
    made = [hook_sets.create(db, author, "Same name", {}).id for _ in range(7)]
    seen, after = [], ""
    while after is not None:
        page = library.search(db, after=after, size=3)
        seen += [found.id for found in page.rows]
        after = library.next_cursor(page)
    assert seen == made[::-1]
