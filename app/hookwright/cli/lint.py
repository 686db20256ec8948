from pathlib import Path
from typing import Annotated, Literal

import typer

from hookwright.cli.output import say, show, show_json


def command(
    paths: Annotated[list[Path], typer.Argument(help="Hook files, or folders to search.")],
    fix: Annotated[bool, typer.Option("--fix", help="Apply the safe fixes in place.")] = False,
    unsafe_fixes: Annotated[
        bool,
        typer.Option("--unsafe-fixes", help="Also apply the fixes that can change a verdict."),
    ] = False,
    format: Annotated[
        Literal["text", "json", "sarif", "github"], typer.Option(help="How to print the findings.")
    ] = "text",
) -> None:
    """Find hooks that cannot work as meant. No script is run."""
    from hookwright.lint import fix_all, lint, reports, save
    from hookwright.spec import disk
    from hookwright.spec.dialects import InventedSchemaError

    hook_set = disk.load(paths)
    if (fix or unsafe_fixes) and (fixed := fix_all(hook_set, unsafe=unsafe_fixes)):
        for path, text in fixed.items():
            save(Path(path), text)
            say(f"Fixed {path}.")
        hook_set = disk.load(paths)

    findings = lint(hook_set)
    if format in ("json", "sarif"):
        show_json(reports.as_json(findings) if format == "json" else reports.as_sarif(findings))
    elif findings:
        show(reports.as_text(findings) if format == "text" else reports.as_github(findings))

    if not hook_set.hook_files:
        say(f"No hook file was found in {', '.join(map(str, paths))}.")
    elif format == "text":
        say(reports.summary(findings, len(hook_set.hook_files)))

    named = {path.resolve() for path in paths}
    for file in hook_set.hook_files:
        # An invented schema was read well enough to say what is wrong with it.
        is_unreadable = file.error and not isinstance(file.error, InventedSchemaError)
        if file.error and is_unreadable and Path(file.path).resolve() in named:
            raise file.error
    raise typer.Exit(1 if any(finding.severity == "error" for finding in findings) else 0)
