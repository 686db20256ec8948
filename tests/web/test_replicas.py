import re

from tests.databases import on_both_databases
from tests.support import wait_until
from tests.web.servers import TEAM

HOOK = "hooks: {Stop: [{type: prompt, prompt: 'Is it polite? $ARGUMENTS'}]}"
TURN = {"draft": {"files": {"guard.yaml": HOOK}}, "prompt": "What is 2+2?"}


@on_both_databases
def test_a_turn_waiting_on_one_replica_is_counted_and_answered_on_another(start_server):
    first, second = (start_server(**TEAM, runs_per_user=1) for _ in range(2))
    elsewhere = second.client("author")

    def start_another(client):
        with client.stream("POST", "/workbench/chat", json=TURN) as other:
            return other.status_code

    with first.client("author").stream("POST", "/workbench/chat", json=TURN) as turn:
        lines = turn.iter_lines()
        answer = next(found[0] for line in lines if (found := re.search(r"/runs/\w+/answer", line)))
        assert start_another(elsewhere) == 429
        assert start_another(second.client("author", "second author")) == 200
        assert elsewhere.post(answer, data={"question": 1, "ok": True}).is_success
        assert 'data-outcome="passed"' in "".join(lines)
    wait_until(lambda: start_another(elsewhere) == 200)
