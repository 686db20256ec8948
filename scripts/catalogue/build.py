"""Rebuilds the catalogue's tables for az, kubectl and helm from the tools themselves.

    python scripts/catalogue/read_azure_cli.py > ../az.json    # with azure-cli's own Python
    python scripts/catalogue/build.py ../az.json               # with kubectl and helm on PATH

Both only list commands and need no network, so on Linux run them under `unshare -n`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from azure_labels import effect_of

HERE = Path(__file__).parent
CATALOGUE = HERE.parents[1] / "app" / "hookwright" / "catalogue"
MOST_OPTIONS = 4


def azure_rows(commands):
    for name, command in sorted(commands.items()):
        if effect := effect_of(name, command):
            group, _, rest = name.partition(" ")
            service = f"az {group}" if rest else "az"
            yield service, effect, f"az {name}", " ".join(["<operation>", *azure_options(command)])


def azure_options(command):
    """The options that name what a command acts on, and those that it cannot do without."""
    names = {"--name": "<name>", "--resource-group": "<group>", "--account-name": "<name>"}
    written = []
    for option in command["options"]:
        long_name = max(option["names"], key=len)
        known = next((name for name in option["names"] if name in names), None)
        if known:
            written.insert(0, f"{known} {names[known]}")
        elif option["required"] and not option["switch"] and long_name != "--subscription":
            # A choice such as deleteAll would change the command's effect.
            choices = (choice for choice in option["choices"] if "delete" not in choice.lower())
            value = next(choices, "<name>")
            written.append(f"{long_name} {value if ' ' not in value else repr(value)}")
    written = written[:MOST_OPTIONS]
    if not any("<" in option for option in written):
        written.append("--subscription <name>")
    return written


def subcommands(program, path=()):
    """Every command of a Cobra program, found through the listing in its own help."""
    page = run(program, *path, "--help")
    children = []
    is_listing = False
    for line in page.splitlines():
        if line and not line.startswith(" "):
            is_listing = "Commands" in line and line.endswith(":")
        elif is_listing and line.strip():
            children.append(line.split()[0])
    if path:
        yield " ".join(path)
    for child in children:
        yield from subcommands(program, (*path, child))


def run(*command):
    with tempfile.TemporaryDirectory() as empty_home:
        no_cluster = {"PATH": os.environ["PATH"], "HOME": empty_home}
        done = subprocess.run(command, env=no_cluster, capture_output=True, text=True, check=True)
    return done.stdout


def cobra_rows(program):
    """Stops at a command that has no label, so that a new release cannot slip one past."""
    labels = {}
    for line in (HERE / f"{program}_labels.tsv").read_text().splitlines():
        if not line.startswith("#"):
            command, effect, variant, arguments = line.split("\t")
            labels.setdefault(command, []).append((effect, variant, arguments))
    for command in subcommands(program):
        family = command.split()[0] + " *"
        if command not in labels and family not in labels:
            sys.exit(f"Add `{command}` to {program}_labels.tsv.")
        for effect, variant, arguments in labels.get(command) or labels[family]:
            if effect != "-":
                name = f"{program} {command} {variant}".removesuffix(" -")
                yield program, effect, name, f"<operation> {arguments}"


def write(table, source, rows):
    header = (
        f"# service, effect, name, command. Written by scripts/catalogue/build.py from {source}."
    )
    lines = [header, *("\t".join(row) for row in rows)]
    (CATALOGUE / f"{table}.tsv").write_text("\n".join(lines) + "\n", newline="\n")
    print(f"{table}: {len(lines) - 1} operations")


def main():
    azure = json.loads(Path(sys.argv[1]).read_text())
    write("az", f"azure-cli {azure['version']}", azure_rows(azure["commands"]))
    kubectl = json.loads(run("kubectl", "version", "--client", "--output=json"))
    write("kubectl", f"kubectl {kubectl['clientVersion']['gitVersion']}", cobra_rows("kubectl"))
    helm = run("helm", "version", "--short").partition("+")[0]
    write("helm", f"helm {helm}", cobra_rows("helm"))


if __name__ == "__main__":
    main()
