import typer

from hookwright.cli import targets
from hookwright.cli.inputs import Name, load_documents
from hookwright.cli.output import show, show_json
from hookwright.errors import HookwrightError


def command(
    paths: targets.Paths,
    target: targets.Targets,
    name: Name = None,
    all_fields: targets.AllFields = False,
    accept_dropped: targets.AcceptDropped = None,
    journal: targets.Journal = targets.JOURNAL,
    output: targets.Format = "text",
) -> None:
    """Check that every target runs what these files say."""
    from hookwright.agent_api.client import Client
    from hookwright.deploy import drift, report
    from hookwright.deploy.journal_file import JournalFile
    from hookwright.deploy.records import KIND_NAMES, PushOptions
    from hookwright.deploy.wanted import objections, wanted_from

    chosen = targets.read_targets(target)
    options = PushOptions(all_fields=all_fields, accept_dropped=tuple(accept_dropped or ()))
    documents = load_documents(paths, name).documents
    if refused := list(objections(documents, options)):
        raise HookwrightError("\n".join(["These files could not have been pushed.", *refused]))
    wanted, history = wanted_from(documents), JournalFile(journal).by_target()
    with Client() as client:
        snapshots = drift.survey(client, [each.url for each in chosen])
    claimed, results, lines = drift.claims(wanted), [], []
    for each, snapshot in zip(chosen, snapshots, strict=True):
        last = drift.last_of(wanted, history.get(each.url, []))
        standing = drift.standing(wanted, snapshot, options, last)
        others = drift.unmanaged(snapshot, claimed)
        results.append(
            each.model_dump()
            | {
                "state": standing.state,
                "checked_at": snapshot.checked_at.isoformat(),
                "error": snapshot.error or None,
                "changes": [report.change_json(change) for change in standing.changes],
                "unmanaged": [{"kind": k, "name": n, "event": e or None} for k, n, e in others],
            }
        )
        lines.append(f"{report.label(each)}: {standing.state.replace('_', ' ')}")
        lines += [f"  {snapshot.error}"] if snapshot.error else []
        for change in standing.changes:
            lines.append(
                f"  {change.title}" + (" (live → files)" if change.before else " is missing")
            )
            lines += report.difference_lines(change.differences() if change.before else ())
        lines += [f"  unmanaged: {KIND_NAMES[k]} {n} {e}".rstrip() for k, n, e in others]
    if output == "json":
        show_json({"targets": results})
    else:
        show("\n".join(lines))
    raise typer.Exit(any(result["state"] != "in_sync" for result in results))
