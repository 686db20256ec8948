import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name, Unconfined, load_documents
from hookwright.cli.output import say, show, show_json
from hookwright.errors import HookwrightError

if TYPE_CHECKING:
    from hookwright.replay.findings import ReplayFinding


def command(
    paths: targets.Paths,
    target: Annotated[str, typer.Option(help="The endpoint of the agent whose threads to read.")],
    last: Annotated[int, typer.Option(min=1, max=1000, help="How many threads.")] = 50,
    agent: Annotated[str | None, typer.Option(help="The custom agent, if several.")] = None,
    activate: Annotated[list[str] | None, typer.Option(help="Switch an on-demand hook on.")] = None,
    send_to_model: Annotated[
        bool,
        typer.Option("--send-to-model", help="Let your model read thread text, to judge prompts."),
    ] = False,
    show_all: Annotated[bool, typer.Option("--all", help="List what passed too.")] = False,
    keep: Annotated[
        list[str] | None, typer.Option(help="Preview this item as a test case, then ask to add it.")
    ] = None,
    expect: Annotated[
        str | None, typer.Option(help="What kept items should get, if not what they got.")
    ] = None,
    into: Annotated[Path, typer.Option(help="The suite for them.")] = Path("replayed.test.yaml"),
    yes: Annotated[bool, typer.Option("--yes", help="Add them without asking.")] = False,
    name: Name = None,
    output: targets.Format = "text",
    unconfined: Unconfined = False,
) -> None:
    """Run these hooks over an agent's latest threads. Nothing is written to the agent."""
    from hookwright.agent_api.address import is_loopback
    from hookwright.agent_api.client import Client
    from hookwright.llm import model_from_environment
    from hookwright.replay import cases
    from hookwright.replay.findings import examine
    from hookwright.replay.history import fetch
    from hookwright.replay.items import items_in
    from hookwright.replay.tally import ReplayTally
    from hookwright.sandbox import Sandbox
    from hookwright.simulation.lineup import line_up
    from hookwright.simulation.workers import Workers

    hook_set = load_documents(paths, name)
    lineup = line_up(hook_set.documents, agent, switches=dict.fromkeys(activate or (), True))
    model = model_from_environment() if send_to_model else None
    if send_to_model and not model:
        raise HookwrightError("--send-to-model needs a model. `hookwright doctor` says how.")
    if expect and not keep:
        raise HookwrightError("--expect needs --keep.")
    url = targets.read_targets([target])[0].url
    with Client() as client:
        history = fetch(client.agent(url), last)
    items = {item.id: item for item in items_in(history)}
    if missing := [each for each in keep or () if each not in items]:
        raise HookwrightError(f"The last {last} threads have no item {missing[0]}. Raise --last.")
    with Sandbox(unconfined=unconfined) as sandbox:
        bench = Workers(sandbox, model)
        chosen = [items[each] for each in dict.fromkeys(keep or items)]
        found = {f.id: f for f in bench.each(lambda i: examine(i, lineup, bench.runner), chosen)}
        findings = [found[item.id] for item in chosen]
        if keep:
            kept = [cases.case_from(f.as_json(), expect, agent, activate or ()) for f in findings]
            remarks = [cases.trial(case, hook_set.documents, bench.runner)[1] for case in kept]
            remarks += [text for f in findings for text in (f.doubt, *f.notes) if text]
            return _keep(kept, [*remarks, cases.MASKING_CAUTION], into, paths, yes, output)

    tally = ReplayTally(history, lineup)
    for finding in findings:
        tally.add(finding)
    totals = {"target": url, "emulator": is_loopback(url)} | tally.as_json()
    if output == "json":
        show_json(totals | {"items": [finding.as_json() for finding in findings]})
    else:
        listed = [f for f in findings if show_all or f.status not in ("passed", "unmatched")]
        show("\n".join([*_traces(listed), *_summary(totals)]))
    if any(run.decided_by == "nobody" for finding in findings for run in finding.runs):
        say("Some prompts need a model. --send-to-model lets yours read the threads' text.")
    raise typer.Exit(bool(totals["undecided"] or totals["unread"]))


def _traces(findings: Sequence["ReplayFinding"]) -> Iterator[str]:
    from hookwright.cli.transcript import step_lines
    from hookwright.simulation.steps import Note, ToolRan

    for finding in findings:
        thread = " ".join((finding.title or finding.thread).split())
        yield f"{finding.status:<9}  {finding.id}  in “{thread}”"
        for step in finding.steps:
            shown = Note(f"Recorded result: {step.result}") if isinstance(step, ToolRan) else step
            yield from step_lines(shown)
        notes = filter(None, (finding.doubt, *finding.notes))
        yield from (f"{'note':>9}  {' '.join(note.split())}" for note in notes)
        yield ""


def _summary(totals: dict[str, Any]) -> Iterator[str]:
    from hookwright.replay.findings import STATUSES
    from hookwright.replay.tally import counted

    source = f"{totals['target']}{' (the emulator)' if totals['emulator'] else ''}"
    yield f"Read {counted(totals['threads'], 'thread')} of {source}."
    yield from (f"Not read: {each['error']}" for each in totals["unread"])
    for label, counts in (("Answers", totals["answers"]), ("Tool calls", totals["tool_calls"])):
        parts = [
            f"{words.lower()} {counts[each]}" for each, words in STATUSES.items() if counts[each]
        ]
        yield f"{label}: {', '.join(parts) or 'none'}."
    yield from totals["notes"]
    yield f"{totals['headline']}."


def _keep(
    kept: list[dict[str, Any]],
    remarks: list[str],
    suite: Path,
    hook_files: list[Path],
    yes: bool,
    output: str,
) -> None:
    from hookwright.spec import disk, emit
    from hookwright.spec.hook_set import is_suite
    from hookwright.suites.authoring import add_cases

    if not is_suite(suite.name):
        raise HookwrightError(f"A suite's name ends in .test.yaml, and {suite} does not.")
    hooks = [Path(os.path.relpath(file, suite.parent)).as_posix() for file in hook_files]
    text = add_cases(
        disk.read_text(suite) if suite.exists() else f"hooks: {emit.inline(hooks)}\n", kept
    )
    if output == "json":
        show_json({"cases": kept})
    else:
        show(add_cases("", kept).rstrip())
    say("\n".join(remarks))
    if not (yes or (sys.stdin.isatty() and typer.confirm(f"Add to {suite}?", err=True))):
        return say(f"Nothing was written. --yes adds this to {suite}.")
    suite.write_text(text, encoding="utf-8")
    return say(f"Added to {suite}.")
