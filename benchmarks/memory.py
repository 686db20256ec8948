"""The resident size of a server and its largest worker, over many chat turns.

python -m benchmarks.memory [TURNS]
"""

import sys

from benchmarks import inputs
from benchmarks.product import product


def report(server, label):
    workers = [child.memory_info().rss for child in server.process.children(recursive=True)]
    own, largest = server.process.memory_info().rss / 2**20, max(workers, default=0) / 2**20
    print(f"{label:<20}{own:4.0f} MB, largest worker {largest:.0f} MB", flush=True)


def play(server, turns):
    """Each turn has a new script. Every twentieth is a bundled guard in a project."""
    for number in range(turns):
        if number % 20 == 0:
            files, prompt = inputs.guards(1) | inputs.project(inputs.FIFTEEN_TARGETS), "Run `ls`"
        else:
            files, prompt = inputs.scripts(1, "script"), "What is 2+2?"
        turn = server.post("/workbench/chat", json={"draft": {"files": files}, "prompt": prompt})
        assert "data-verdict" in turn.text, turn.text


def main():
    turns = int(sys.argv[1]) if sys.argv[1:] else 10_000
    with product() as server:
        server.client.get("/").raise_for_status()
        report(server, "idle server")
        play(server, turns // 10)
        report(server, f"after {turns // 10:,} turns")
        play(server, turns - turns // 10)
        report(server, f"after {turns:,} turns")


if __name__ == "__main__":
    main()
