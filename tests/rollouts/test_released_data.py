"""A database and a backup that version 0.1 wrote open whole.

The files in released/ came from a real team server of that version. seen.json holds what its API
answered, a token that it issued, and what its emulated agents held at the end.
"""

import json
import lzma
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import select, update

from hookwright.emulator.state import agent_url
from hookwright.settings import Settings
from hookwright.workspace import backup
from hookwright.workspace.credentials import Credential
from hookwright.workspace.database import Database, sqlite_path
from hookwright.workspace.people import Person
from hookwright.workspace.tables import now
from hookwright.workspace.targets import Target
from tests.databases import on_both_databases
from tests.deploy.bodies import command
from tests.rollouts.api_user import ApiUser, files, hotfix, live
from tests.web.servers import TEAM

RELEASED = Path(__file__).with_name("released")
SEEN = json.loads((RELEASED / "seen.json").read_bytes())
DEPLOYS = {name: deploy["id"] for name, deploy in SEEN["deploys"].items()}
GATE = SEEN["sets"]["Gate"]["id"]
DEV = 2


def unpacked(name, file):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(lzma.decompress((RELEASED / f"{name}.xz").read_bytes()))
    return file


def put_old_database(storage, tmp_path):
    settings = Settings(**storage)
    if not settings.database_url:
        unpacked("hookwright.db", sqlite_path(settings))
        return
    with (
        pytest.MonkeyPatch.context() as patch,
        backup._opened(unpacked("hookwright.db", tmp_path / "old.db"), "ro") as source,
        closing(Database(settings)) as database,
        database.schema_lock() as target,
    ):
        patch.setattr(backup, "_LEFT_OUT", {"alembic_version"})
        backup._copy(source, target, "0002")


def restore_old_backup(storage, tmp_path):
    backup.restore(Settings(**storage), unpacked("backup", tmp_path / "old.backup"))


@pytest.fixture
def upgraded(request, storage, tmp_path, start_server, emulator):
    """A team server on the old data, with its agents as they were."""
    getattr(request, "param", put_old_database)(storage, tmp_path)
    for name, documents in SEEN["agents"].items():
        emulator.agent(name).documents |= json.loads(json.dumps(documents))
    server = start_server(**TEAM)
    with server.database.session() as db:  # The agents have a new port.
        for target in db.scalars(select(Target)):
            target.address = agent_url(emulator.url, target.address.rpartition("/")[2])
        db.commit()
    return server


@pytest.fixture
def admin(upgraded):
    return ApiUser(upgraded.client("admin"))


@on_both_databases
@pytest.mark.parametrize("upgraded", [put_old_database, restore_old_backup], indirect=True)
def test_everything_reads_as_it_did(admin):
    for old in SEEN["deploys"].values():
        new = admin.deploy(old["id"])
        progress = [[t["target"]["id"], t["status"], t["acknowledged"]] for t in new["targets"]]
        assert (new["state"], progress) == (old["state"], old["targets"])
        assert admin.http.get(f"/deploys/{old['id']}").status_code == 200
    reviews = [f"/reviews/{number}" for number in range(1, 6)]
    states = [admin.get(review)["state"] for review in reviews]
    assert states == ["shipped", "rolled_back", *SEEN["reviews"][2:]]  # 0.1 said shipped of both.
    for path in (*reviews, "/reviews", "/deploys", "/fleet", "/audit", "/settings/targets"):
        assert admin.http.get(path).status_code == 200
    for old in SEEN["sets"].values():
        assert admin.files(old["id"]) == old["files"]
        drift = admin.post(f"/sets/{old['id']}/drift")
        assert {str(p["target"]["id"]): [p["state"], p["revision"]] for p in drift} == old["drift"]
    assert admin.events("deploy.rolled_back")[0]["details"]["reason"] == "Outage"


@on_both_databases
def test_an_old_token_still_works(upgraded):
    with upgraded.database.session() as db:  # As on the day that it was made.
        db.execute(update(Person).values(signed_in_at=now()))
        db.execute(update(Credential).values(expires_at=now().replace(year=2999, day=1)))
        db.commit()
    pipeline = ApiUser(upgraded.anonymous(headers={"Authorization": f"Bearer {SEEN['token']}"}))
    assert len(pipeline.get("/targets")) == 6


def test_the_order_is_kept_where_it_was_no_guess(admin):
    order = ["local", "dev", "test", "staging", "canary", "prod"]
    assert admin.get("/environments")["order"] == order
    assert "no place for eu-prod" in admin.refused(f"/sets/{GATE}/plans", targets=[4, 5])


def test_targets_that_shared_a_name_are_told_apart(admin):
    names = {target["id"]: target["name"] for target in admin.get("/targets")}
    assert (names[4], names[5]) == ("europe", "europe 2")


@pytest.mark.parametrize("name", ["stopped", "approved"])
def test_an_old_plan_can_still_be_carried_out(admin, name):
    assert admin.start(DEPLOYS[name])[0] == "stored"


def test_an_old_deploy_can_be_rolled_back(admin, emulator):
    assert admin.roll_back(DEPLOYS["last on dev"])[0] == "stored"
    assert (live(emulator, "dev")["timeout"], admin.states(GATE)) == (30, ["behind", "behind"])


def test_a_protected_target_still_goes_no_further_back(admin):
    rollback = admin.post(f"/deploys/{DEPLOYS['first']}/rollback", reason="Again")
    assert [each["target"]["name"] for each in rollback["targets"]] == ["dev"]


def test_what_the_old_version_wrote_counts_as_ours(admin, emulator):
    admin.save(GATE, files(command(timeout=11)))
    admin.push(GATE, DEV)
    assert live(emulator, "dev")["timeout"] == 11


def test_it_is_still_ours_when_a_rollback_brings_it_back(admin):
    admin.save(GATE, files(command(timeout=11)))
    admin.roll_back(admin.push(GATE, DEV))
    assert not admin.deploy(admin.plan(GATE, DEV))["obstacles"]


def test_a_hotfix_to_what_the_old_version_wrote_is_not_ours(admin, emulator):
    hotfix(emulator, "dev", timeout=99)
    admin.refused(f"/deploys/{admin.plan(GATE, DEV)}/start")


def test_a_push_that_changes_nothing_tags_what_matches(admin, emulator):
    admin.push(GATE, DEV)
    assert emulator.agent("dev").documents["GlobalHook"]["gate"]["tags"]
