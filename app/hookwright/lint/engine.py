"""Runs every rule over a hook set, and puts each finding at its line."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from hookwright.lint.findings import Finding
from hookwright.lint.ignores import Ignores
from hookwright.lint.rule import Hit, LintSubject, Rule
from hookwright.lint.rules import RULES
from hookwright.spec.document import Hook
from hookwright.spec.hook_set import HookFile, HookSet
from hookwright.spec.tree import Position


def lint(
    hook_set: HookSet,
    *,
    catalogue: Sequence[str] | None = None,
    thorough: bool = True,
    keep_ignored: bool = False,
) -> list[Finding]:
    """`catalogue` is a live agent's tool names. `thorough` adds ruff and ShellCheck."""
    subject = LintSubject(hook_set, None if catalogue is None else tuple(catalogue), thorough)
    # Rules often reach one place by several routes, such as two calls of one helper.
    unique = {(f.path, f.line, f.column, f.rule, f.message, f.field): f for f in _findings(subject)}
    findings = [finding for finding in unique.values() if keep_ignored or not finding.ignored_by]
    return sorted(findings, key=lambda f: (f.path, f.line, f.column, f.rule))


def _findings(subject: LintSubject) -> Iterator[Finding]:
    ignores = Ignores(subject.hook_set)
    for rule in RULES.values():
        for hit in rule.check(subject):
            finding = _placed(rule, hit)
            directive = ignores.covering(finding) if rule.can_be_ignored else None
            yield replace(finding, ignored_by=directive) if directive else finding


def _placed(rule: Rule, hit: Hit) -> Finding:
    about, where = hit.about, hit.where
    severity, certainty = hit.severity or rule.severity, hit.certainty or rule.certainty
    if isinstance(about, HookFile):
        line, column = where if isinstance(where, Position) else (1, 1)
        return Finding(rule.name, severity, about.path, line, column, hit.message, certainty)

    document, above = (about.document, about.path) if isinstance(about, Hook) else (about, ())
    source = document.source
    if not isinstance(where, Position):
        field = (*above, *where)
        path, place = source.path, source.locate(field)
    elif not isinstance(about, Hook):
        field, path, place = (), source.path, where
    elif (field := (*above, about.text_field)) in document.side_files:
        path, place = document.side_files[field], where
    else:
        path, place = source.path, source.locate_within(field, *where)
    fix = None if source.is_excerpt else hit.fix
    return Finding(rule.name, severity, path, *place, hit.message, certainty, document, field, fix)
