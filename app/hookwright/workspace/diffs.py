"""What changed in each file between two states of a hook set."""

from dataclasses import dataclass

from hookwright.deploy.text_diff import text_diff
from hookwright.workspace.files import Files, changed_paths


@dataclass(frozen=True)
class FileDiff:
    path: str
    change: str  # added, removed or changed
    lines: list[str]

    def count(self, sign: str) -> int:
        return sum(line.startswith(sign) for line in self.lines)


def file_diffs(before: Files, after: Files) -> list[FileDiff]:
    return [
        FileDiff(
            path,
            _change(path, before, after),
            text_diff(before.get(path, ""), after.get(path, "")),
        )
        for path in changed_paths(before, after)
    ]


def _change(path: str, before: Files, after: Files) -> str:
    if path not in before:
        return "added"
    return "changed" if path in after else "removed"
