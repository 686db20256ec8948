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
            "added" if path not in before else "changed" if path in after else "removed",
            text_diff(before.get(path, ""), after.get(path, "")),
        )
        for path in changed_paths(before, after)
    ]
