"""`hookwright lint`: finds hooks that cannot work as meant, and applies the fixes."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from hookwright.cli.named_files import require_named_files_readable
from hookwright.cli.output import one_line, say, show, show_json
from hookwright.cli.progress import Progress
from hookwright.errors import HookwrightError

if TYPE_CHECKING:
    from hookwright.lint import Finding
    from hookwright.spec.hook_set import HookSet


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files, or folders to search.")],
    fix: Annotated[
        bool, typer.Option("--fix", help="Apply in place the fixes that change no verdict.")
    ] = False,
    unsafe_fixes: Annotated[
        bool,
        typer.Option("--unsafe-fixes", help="Apply every fix, also those that can change one."),
    ] = False,
    environments: Annotated[
        list[str] | None, typer.Option("--env", help="Only this environment. The default is all.")
    ] = None,
    format: Annotated[
        Literal["text", "json", "sarif", "github"], typer.Option(help="How to print the findings.")
    ] = "text",
) -> None:
    """Find hooks that cannot work as meant. No script is run."""
    from hookwright.lint import lint, reports
    from hookwright.spec import disk

    all_written = _fix(paths, unsafe_fixes) if fix or unsafe_fixes else True
    findings: list[Finding] = []
    with Progress() as progress:
        hook_sets = disk.load_projects(paths)
        for hook_set in hook_sets:
            findings += lint(
                hook_set,
                environments=environments or (),
                on_disk=True,
                on_progress=partial(progress.update, "Running rules"),
            )

    if format in ("json", "sarif"):
        show_json(reports.as_json(findings) if format == "json" else reports.as_sarif(findings))
    elif findings:
        show(reports.as_text(findings) if format == "text" else reports.as_github(findings))

    file_count = sum(map(_count_files, hook_sets))
    if not file_count:
        say(f"No hook file was found in {', '.join(map(str, paths))}.")
    elif format == "text":
        say(reports.summary(findings, file_count))

    require_named_files_readable(paths, hook_sets)
    if not all_written:
        raise typer.Exit(2)
    raise typer.Exit(1 if any(finding.severity == "error" for finding in findings) else 0)


def _fix(paths: list[Path], unsafe: bool) -> bool:
    """Says whether every file could be written. One that cannot does not hold up the others."""
    from hookwright.lint import fix_all
    from hookwright.spec import disk, writing

    if zips := [path for path in paths if disk.is_zip(path)]:
        raise HookwrightError(
            f"Files in a zip cannot be fixed. Unzip {zips[0]}, and fix that folder."
        )
    all_written = True
    for hook_set in disk.load_projects(paths):
        for path, text in fix_all(hook_set, unsafe=unsafe).items():
            try:
                writing.write_text(Path(path), text)
                say(one_line(f"Fixed {path}."))
            except HookwrightError as error:
                say(one_line(str(error)))
                all_written = False
    return all_written


def _count_files(hook_set: "HookSet") -> int:
    count = len(hook_set.hook_files) + len(hook_set.suites)
    return count + 1 if hook_set.project or hook_set.project_error else count
