import json

from hookwright.rollouts import reviews
from tests.rollouts.api_user import files
from tests.rollouts.test_reviews import Team

# As version 0.1 stored them.
RELEASED_CHECKS = {
    "kind": "summary",
    "passed": 2,
    "failed": 1,
    "undecided": 1,
    "runs": 3,
    "flips": 0,
    "never_fired": [],
    "never_rejected": [],
    "cases": [
        {
            "name": "a rude answer",
            "status": "undecided",
            "failures": ["It takes a model."],
            "questions": [{"key": "k", "hook": "gate", "input": "Is it kind?", "cause": ""}],
        }
    ],
    "comparison": {"kind": "summary", "total": 3, "changed": 0, "undecided": 1, "cases": []},
}


def policy(*denied):
    return {"tool-permissions.json": json.dumps({"allow": [], "ask": [], "deny": denied})}


def test_a_review_shows_the_coverage_that_a_revision_loses(team, emulator):
    we = Team(team, emulator)
    we.author.save(we.set_id, files() | policy("bash(helm *)"))
    we.deployer.start(we.approved()[0])
    we.author.save(we.set_id, files() | policy("bash(rm *)"))
    _, review = we.propose(prune=True)
    (change,) = we.reviewer.get(review)["checks"]["coverage"]["changes"]
    assert change["lost"]["count"] and change["gained"]["count"]
    assert "helm uninstall" in we.reviewer.http.get(review).text


def test_checks_stored_by_the_first_release_still_open(team, emulator):
    we = Team(team, emulator)
    _, review = we.propose()
    for stored, shown in [
        (RELEASED_CHECKS, "Is it kind?"),
        (RELEASED_CHECKS | {"failed": 0, "cases": []}, "Run the checks again"),
        ({"error": "No case.", "cases": [], "comparison": {"error": "Why", "cases": []}}, "Why"),
    ]:
        with team.database.session() as db:
            reviews.get(db, 1).checks = stored
            db.commit()
        assert shown in we.reviewer.http.get(review).text
        we.reviewer.refused(f"{review}/responses", response="approve")
