"""Adds a replay's findings up."""

from collections import Counter
from typing import Any

from hookwright.replay.findings import STATUSES, ReplayFinding
from hookwright.replay.history import History
from hookwright.replay.items import unanswered_turns
from hookwright.replay.masking import Masker
from hookwright.simulation.lineup import Lineup

_NOUNS = {"answer": "answer", "tool": "tool call"}


class ReplayTally:
    def __init__(self, history: History, lineup: Lineup) -> None:
        self._history, self._lineup = history, lineup
        self._statuses = {subject: Counter[str]() for subject in _NOUNS}
        self._verdicts = {hook.id: Counter[str]() for hook in lineup.hooks if hook.event != "Start"}

    def add(self, finding: ReplayFinding) -> ReplayFinding:
        self._statuses[finding.subject][finding.status] += 1
        verdicts: dict[str, str] = {run.hook: run.verdict for run in finding.runs}
        for hook, verdict in (verdicts | dict.fromkeys(finding.unsure_hooks, "undecided")).items():
            self._verdicts[hook][verdict] += 1
        return finding

    def as_json(self) -> dict[str, Any]:
        threads = self._history["threads"]
        unread = [{"thread": t["id"], "error": t["error"]} for t in threads if t["error"]]
        counts = {
            subject: {"total": seen.total()} | {status: seen[status] for status in STATUSES}
            for subject, seen in self._statuses.items()
        }
        parts = [
            f"{each['rejected']} of {counted(each['total'], _NOUNS[subject])}"
            for subject, each in counts.items()
        ]
        undecided = sum(each["undecided"] for each in counts.values())
        return {
            "headline": f"Would have rejected {' and '.join(parts)}"
            + (f". {undecided} undecided" if undecided else ""),
            "threads": len(threads) - len(unread),
            "unread": Masker()(unread),
            "answers": counts["answer"],
            "tool_calls": counts["tool"],
            "undecided": undecided,
            "hooks": {hook: dict(verdicts) for hook, verdicts in self._verdicts.items()},
            "notes": self._notes(),
        }

    def _notes(self) -> list[str]:
        notes = [] if self._verdicts else [f"No hook applies to {self._lineup.agent_name}."]
        if idle := [
            hook for hook, seen in self._verdicts.items() if seen.keys() <= {"not_matched"}
        ]:
            notes.append(f"Never fired: {', '.join(idle)}.")
        if unanswered := unanswered_turns(self._history):
            notes.append(f"{counted(unanswered, 'turn')} had no final answer to replay.")
        if not all(hook.is_agent_level for hook in self._lineup.hooks):
            notes.append(
                "Threads do not say which custom agent answered, so the hooks of "
                f"{self._lineup.agent_name} met all of them."
            )
        return notes


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
