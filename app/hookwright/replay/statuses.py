"""What the draft would have done with a replayed item, in a word and in a sentence."""

from typing import Literal

from hookwright.simulation.calls import PlayedCall
from hookwright.simulation.verdicts import RoundResult, round_result

ReplayStatus = Literal["rejected", "asked", "undecided", "erred", "passed", "unmatched"]

# The gravest comes first.
STATUSES: dict[ReplayStatus, str] = {
    "rejected": "Would be rejected",
    "asked": "Would be held for a person",
    "undecided": "Undecided",
    "erred": "Would be let through by a faulty hook",
    "passed": "Would pass",
    "unmatched": "No hook would fire",
}
STATUS_OF_ROUND: dict[RoundResult, ReplayStatus] = {
    "blocked": "rejected",
    "undecided": "undecided",
    "asked": "asked",
    "allowed": "passed",
    "erred": "erred",
    "passed": "passed",
    "unmatched": "unmatched",
}
_STOPPED: dict[str, str] = {
    "rejected": "The draft would have sent this answer back.",
    "denied": "The draft would have denied this call before it ran.",
    "withheld": "The draft would have let the tool run, and withheld its result.",
    "asked": "The draft would have held this call for a person.",
}
_LET_THROUGH: dict[ReplayStatus, str] = {
    "erred": "The draft would have let this through, because a hook did not work as written.",
    "passed": "The draft would have raised no objection.",
    "unmatched": "No hook of the draft would have looked at this.",
}


def status_of_call(played: PlayedCall) -> ReplayStatus:
    """The policy can stop a call that no hook objects to."""
    if played.decision.action == "deny":
        return "rejected"
    if played.decision.action == "ask":
        return "asked"
    return STATUS_OF_ROUND[round_result(run.verdict for run in played.runs)]


def draft_sentence(status: ReplayStatus, outcome: str | None) -> str:
    """`outcome` is in a test case's words, and None where it is undecided."""
    if outcome is None:
        return "Nobody can say what the draft would have done."
    return _STOPPED.get(outcome) or _LET_THROUGH[status]
