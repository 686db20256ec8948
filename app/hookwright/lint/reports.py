"""Findings as text, JSON, SARIF and GitHub's workflow commands."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from hookwright.lint.findings import Finding
from hookwright.lint.rules import RULES

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "note": "notice"}


def as_text(findings: Sequence[Finding]) -> str:
    lines = []
    for f in findings:
        sureness = "" if f.certainty == "certain" else f", {f.certainty}"
        lines.append(
            f"{f.path}:{f.line}:{f.column}: {f.severity}: {f.message} [{f.rule}{sureness}]"
        )
        if f.fix:
            lines.append(f"    {'unsafe fix' if f.fix.is_unsafe else 'fix'}: {f.fix.title}")
    return "\n".join(line.replace("\n", "\n    ") for line in lines)


def summary(findings: Sequence[Finding], files: int) -> str:
    counts = Counter[str](finding.severity for finding in findings)
    parts = [_counted(counts[level], level) for level in _GITHUB_LEVELS if counts[level]]
    sentences = [f"{', '.join(parts) or 'No findings'} in {_counted(files, 'file')}."]
    fixes = [finding.fix for finding in findings if finding.fix]
    unsafe = sum(fix.is_unsafe for fix in fixes)
    if len(fixes) > unsafe:
        sentences.append(f"--fix mends {len(fixes) - unsafe}.")
    if unsafe:
        sentences.append(f"--unsafe-fixes mends {unsafe}, and can change verdicts.")
    return " ".join(sentences)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def as_json(findings: Sequence[Finding]) -> dict[str, Any]:
    return {"findings": [finding_as_json(finding) for finding in findings]}


def finding_as_json(finding: Finding) -> dict[str, Any]:
    keys = ("rule", "severity", "path", "line", "column", "message", "certainty")
    fix = finding.fix
    return {key: getattr(finding, key) for key in keys} | {
        "fix": fix.title if fix else None,
        "fix_is_unsafe": fix.is_unsafe if fix else None,
    }


def as_github(findings: Sequence[Finding]) -> str:
    return "\n".join(
        f"::{_GITHUB_LEVELS[f.severity]} file={_escaped(f.path, ':,')},line={f.line},"
        f"col={f.column},title={f.rule}::{_escaped(f.message)}"
        for f in findings
    )


def _escaped(text: str, also: str = "") -> str:
    return text.translate({ord(c): f"%{ord(c):02X}" for c in f"%\r\n{also}"})


def as_sarif(
    findings: Sequence[Finding], more_rules: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """`more_rules` gives the summary of each rule that is not one of lint's."""
    rules: list[dict[str, Any]] = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "help": {"text": rule.explanation, "markdown": rule.page()},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in RULES.values()
    ]
    for name, summary in (more_rules or {}).items():
        rules.append({"id": name, "shortDescription": {"text": summary}})
    run = {
        "tool": {"driver": {"name": "Hookwright", "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(finding) for finding in findings],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _sarif_result(finding: Finding) -> dict[str, Any]:
    path = Path(finding.path)
    uri = path.as_uri() if path.is_absolute() else quote(finding.path, errors="surrogateescape")
    place = {
        "artifactLocation": {"uri": uri},
        "region": {"startLine": finding.line, "startColumn": finding.column},
    }
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": finding.message},
        "locations": [{"physicalLocation": place}],
        "properties": {"certainty": finding.certainty},
    }
    if finding.ignored_by:
        result["suppressions"] = [{"kind": "inSource", "justification": finding.ignored_by.reason}]
    return result
