"""What a hook can say, and the only place where several verdicts are reduced to one."""

from collections.abc import Iterable
from typing import Literal

Verdict = Literal[
    "pass", "reject", "ask", "explicit_allow", "reject_ignored",
    "error_allowed", "error_blocked", "not_matched", "undecided",
]  # fmt: skip
# What all the hooks that met one answer or one call add up to.
RoundResult = Literal["blocked", "undecided", "asked", "allowed", "erred", "passed", "unmatched"]

BLOCKING: tuple[Verdict, ...] = ("reject", "error_blocked")
OBJECTIONS: tuple[Verdict, ...] = ("reject", "ask")  # the hook worked, and meant to intervene
ERRORS: tuple[Verdict, ...] = ("error_allowed", "error_blocked")
FAULTS: tuple[Verdict, ...] = (*ERRORS, "reject_ignored")  # the hook did not work as written

# The first row that any hook reaches wins. Only a block outranks an undecided hook, since
# nothing that hook might have said would lift the block.
_ROUND_RESULTS: dict[RoundResult, tuple[Verdict, ...]] = {
    "blocked": BLOCKING,
    "undecided": ("undecided",),
    "asked": ("ask",),
    "allowed": ("explicit_allow",),
    "erred": ("error_allowed", "reject_ignored"),
    "passed": ("pass",),
}
_MOST_TELLING_FIRST: tuple[Verdict, ...] = (
    "undecided", "error_blocked", "error_allowed", "reject_ignored",
    "reject", "ask", "explicit_allow", "pass", "not_matched",
)  # fmt: skip


def round_result(verdicts: Iterable[Verdict]) -> RoundResult:
    given = set(verdicts)
    for result, causes in _ROUND_RESULTS.items():
        if given.intersection(causes):
            return result
    return "unmatched"


def weakness(verdicts: Iterable[Verdict]) -> RoundResult | None:
    """What keeps a whole turn from being a clean pass, however its last round went."""
    given = set(verdicts)
    if "undecided" in given:
        return "undecided"
    return "erred" if given.intersection(FAULTS) else None


def most_telling(verdicts: Iterable[Verdict]) -> Verdict:
    """For one hook over several rounds: one that rejected and then passed counts as `reject`."""
    return min(verdicts, key=_MOST_TELLING_FIRST.index, default="not_matched")
