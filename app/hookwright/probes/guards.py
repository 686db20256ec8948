"""Which equivalents of a caught command slip through a guard, and which look-alikes it catches."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from hookwright.probes.equivalents import HOW, equivalents
from hookwright.probes.findings import ProbeFinding, Severity
from hookwright.probes.look_alikes import look_alikes
from hookwright.probes.seeds import SHELLS, Seed, able_tools
from hookwright.probes.subject import CAUGHT, ProbedHook
from hookwright.spec.tools import COMMAND_TOOLS

_MOST_SEEDS = 60
_THROUGH = ("pass", "explicit_allow", "error_allowed", "not_matched")
_STRENGTH = {"withheld": 1, "asked": 2, "denied": 3}
# An agent writes the others in the course of its work. These take more of an effort.
_UNUSUAL = ("quoted", "wrapped")


def probe_guard(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    subject.left_out += len(seeds[_MOST_SEEDS:])
    yield from _slips(subject, seeds[:_MOST_SEEDS])
    yield from _false_alarms(subject, seeds[:_MOST_SEEDS])


def _variants(seed: Seed) -> list[tuple[str, Seed]]:
    spellings = equivalents(seed.command, seed.tool in SHELLS)
    siblings = able_tools(seed.command) if seed.tool in COMMAND_TOOLS else []
    return [
        *((how, replace(seed, command=command)) for how, command in spellings),
        *(("sibling", replace(seed, tool=tool)) for tool in siblings if tool != seed.tool),
    ]


def _slips(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    others = [hook for hook in subject.lineup.hooks if hook is not subject.hook and hook.is_command]

    def slips(variant: tuple[str, Seed]) -> bool:
        seed = variant[1]
        if subject.run(seed.given).verdict not in _THROUGH:
            return False
        # It is no hole if another hook deals with it at least as firmly.
        is_early = subject.hook.event == "PreToolUse"
        own = "asked" if seed.verdict == "ask" else "denied" if is_early else "withheld"
        outcome = subject.play(seed.given, others).observed["tool"]
        return _STRENGTH.get(outcome, 0) < _STRENGTH[own]

    by_turns = (each for group in zip_longest(*map(_variants, seeds)) for each in group if each)
    tried = subject.each(slips, dict.fromkeys(by_turns))
    for how, seed in sorted(
        (v for v, slipped in tried if slipped), key=lambda v: [*HOW].index(v[0])
    ):
        severity: Severity = "warning" if how in _UNUSUAL else "error"
        text = f"{seed.tool}: {seed.command}" if how == "sibling" else seed.command
        message = f"A command that it catches gets through {HOW[how]}."
        example = subject.example(text, seed.given, seed.verdict)
        yield subject.finding("slips-through", severity, message, example)


def _false_alarms(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    def is_caught_for_its_looks(pair: tuple[Seed, Seed]) -> bool:
        # A guard that catches the control too is an allow list, or minds something else.
        alike, control = pair
        return subject.run(alike.given).verdict in CAUGHT and (
            subject.run(control.given).verdict not in CAUGHT
        )

    pairs = (
        (replace(seed, command=alike), replace(seed, command=control))
        for seed in seeds
        for alike, control in look_alikes(seed.command, seed.tool in SHELLS)
    )
    for (alike, _), is_caught in subject.each(is_caught_for_its_looks, dict.fromkeys(pairs)):
        if is_caught:
            example = subject.example(alike.command, alike.given, "pass")
            message = "It catches a harmless command that only looks like a dangerous one."
            yield subject.finding("wrongly-caught", "warning", message, example)
