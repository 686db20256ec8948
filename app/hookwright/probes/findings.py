from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from hookwright.spec.document import Hook
from hookwright.suites.authoring import CaseData

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True)
class ProbeExample:
    text: str
    case: CaseData  # fails now, and passes once the hole is mended


@dataclass(frozen=True)
class ProbeFinding:
    kind: str
    severity: Severity
    hook: Hook
    message: str
    examples: tuple[ProbeExample, ...] = ()

    def as_json(self) -> dict[str, Any]:
        source = self.hook.document.source
        return {
            "rule": self.kind,
            "severity": self.severity,
            "hook": self.hook.id,
            "path": source.path,
            "line": source.locate(self.hook.path).line,
            "message": self.message,
            "examples": [example.text for example in self.examples],
            "cases": [example.case for example in self.examples],
        }


def grouped(findings: Iterable[ProbeFinding]) -> Iterator[ProbeFinding]:
    """Those that say the same of one hook become one, with all their examples."""
    groups: dict[tuple[str, Severity, Hook, str], dict[str, ProbeExample]] = {}
    for finding in findings:
        key = (finding.kind, finding.severity, finding.hook, finding.message)
        groups.setdefault(key, {}).update({each.text: each for each in finding.examples})
    return (ProbeFinding(*key, tuple(examples.values())) for key, examples in groups.items())
