"""What the deny and ask presets do to commands that were written without sight of the classifier.

The commands are only ever text for the hooks to judge. Their labels are model-labelled.
"""

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from benchmarks.product import PROGRAM

COMMANDS = Path(__file__).with_suffix(".yaml")
TOOLS = {
    "shell": ("RunInTerminal", "command"),
    "python": ("ExecutePythonCode", "code"),
    "sql": ("RunPsqlReadCommand", "command"),
}


def outcomes(folder, commands):
    """How many of the commands were denied, asked about and delivered."""
    cases = []
    for language, texts in commands.items():
        tool, key = TOOLS[language]
        for text in texts:
            call = {"name": tool, "input": {key: text}}
            cases.append({"name": f"{len(cases)}", "tool": call, "expect": {"tool": "delivered"}})
    suite = folder / "unseen.test.yaml"
    suite.write_text(json.dumps({"cases": cases}), "utf-8")
    tested = subprocess.run([PROGRAM, "test", suite, "--format", "json"], capture_output=True)
    return Counter(case["observed"]["tool"] for case in json.loads(tested.stdout)["cases"])


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for preset in ("deny-destructive", "ask-production"):
            subprocess.run(
                [PROGRAM, "new", preset, "--to", folder], capture_output=True, check=True
            )
        for label, commands in yaml.safe_load(COMMANDS.read_text("utf-8")).items():
            counts = outcomes(folder, commands)
            shares = (f"{count} {outcome}" for outcome, count in counts.most_common())
            print(f"{label}: {counts.total()} commands, {', '.join(shares)}")


if __name__ == "__main__":
    main()
