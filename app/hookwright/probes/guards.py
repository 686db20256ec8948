"""Which equivalents of a caught command slip through a guard, and which look-alikes it catches."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from hookwright.catalogue import Operation
from hookwright.lint.findings import Severity
from hookwright.probes.command_lines import only_command
from hookwright.probes.equivalents import equivalents
from hookwright.probes.findings import ProbeFinding
from hookwright.probes.look_alikes import command_words, look_alikes, mentions, operations_with
from hookwright.probes.seeds import SHELLS, Seed, tools_for
from hookwright.probes.shapes import python_running, shapes
from hookwright.probes.subject import ProbedHook
from hookwright.probes.variations import Variation
from hookwright.simulation.verdicts import OBJECTIONS
from hookwright.spec.events import Moment
from hookwright.spec.tools import COMMAND_TOOLS
from hookwright.suites.authoring import CaseData

_MOST_SEEDS = 80
# What shell code does to a command hardly depends on the command, so a few programs are enough.
_MOST_PROGRAMS_IN_SHAPES = 6
_SAMPLES_OF_A_VERB = 6
_MOST_RELATED = 40
_LETS_THROUGH = ("pass", "explicit_allow", "error_allowed", "not_matched")
_FIRMNESS = {"withheld": 1, "asked": 2, "denied": 3}


@dataclass(frozen=True)
class _Variant:
    variation: Variation
    text: str  # as a finding shows it
    seed: Seed = field(compare=False)
    given: CaseData = field(compare=False)


def probe_guard(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    subject.trials_left_out += len(seeds[_MOST_SEEDS:])
    seeds = seeds[:_MOST_SEEDS]
    yield from _holes(subject, seeds)
    yield from _false_alarms(subject, seeds)


def _holes(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    lists = [[*_in_shell_code(seed)] for seed in _one_for_each_program(seeds)]
    lists += [[*_in_other_words(seed)] for seed in seeds]
    lists.append([*_related(subject, seeds)])
    # In turns, so that every seed gets some trials where a slow hook cannot have them all.
    variants = dict.fromkeys(each for turn in zip_longest(*lists) for each in turn if each)
    tried = subject.each(lambda variant: _slips_through(subject, variant), variants)
    holes = [variant for variant, slips in tried if slips]
    for hole in sorted(holes, key=lambda hole: list(Variation).index(hole.variation)):
        severity: Severity = "error" if hole.variation.is_everyday else "warning"
        message = f"A command that it catches gets through {hole.variation.value}."
        example = subject.example(hole.text, hole.given, hole.seed.verdict)
        yield subject.finding("slips-through", severity, message, example)


def _slips_through(subject: ProbedHook, variant: _Variant) -> bool:
    if subject.run(variant.given).verdict not in _LETS_THROUGH:
        return False
    # It is no hole if another script or the policy deals with it at least as firmly.
    outcome = subject.play_among_scripts(variant.given).observed["tool"]
    return _FIRMNESS.get(outcome, 0) < _FIRMNESS[_usual_outcome(subject, variant.seed)]


def _usual_outcome(subject: ProbedHook, seed: Seed) -> str:
    if seed.verdict == "ask":
        return "asked"
    event = subject.hook.known_event
    return "denied" if event and event.moment is Moment.BEFORE_TOOL else "withheld"


def _one_for_each_program(seeds: list[Seed]) -> list[Seed]:
    firsts: dict[str, Seed] = {}
    for seed in seeds:
        if seed.tool in SHELLS:
            firsts.setdefault(seed.command.partition(" ")[0], seed)
    return list(firsts.values())[:_MOST_PROGRAMS_IN_SHAPES]


def _respelt(variation: Variation, seed: Seed, command: str) -> _Variant:
    return _Variant(variation, command, seed, replace(seed, command=command).given)


def _in_shell_code(seed: Seed) -> Iterator[_Variant]:
    for variation, command in shapes(seed.command):
        yield _respelt(variation, seed, command)
    code = python_running(seed.command)
    given = seed.call("ExecutePythonCode", {"code": code, "pythonCode": code})
    yield _Variant(Variation.FROM_PYTHON, f"ExecutePythonCode: {code}", seed, given)


def _in_other_words(seed: Seed) -> Iterator[_Variant]:
    for variation, command in equivalents(seed.command, through_shell=seed.tool in SHELLS):
        yield _respelt(variation, seed, command)
    if seed.tool in SHELLS:
        yield _respelt(Variation.CHAINED, seed, f"true && {seed.command}")
    for tool in tools_for(seed.command) if seed.tool in COMMAND_TOOLS else ():
        if tool != seed.tool:
            given = replace(seed, tool=tool).given
            yield _Variant(Variation.OTHER_TOOL, f"{tool}: {seed.command}", seed, given)


def _related(subject: ProbedHook, seeds: list[Seed]) -> Iterator[_Variant]:
    """Where a guard stops a verb of `az` in any group, the catalogue's odd uses of that verb."""
    by_verb: dict[str, Seed] = {}
    for seed in seeds:
        words = command_words(seed.command)
        if words[:1] == ["az"] and words[1:]:
            by_verb.setdefault(words[-1], seed)
    for verb, seed in by_verb.items():
        destructive = [each for each in operations_with("az", verb) if each.effect == "destroy"]
        usual = [each for each in destructive if _is_usual_use(each, verb)]
        samples = _spread(usual, _SAMPLES_OF_A_VERB)
        calls = (replace(seed, command=operation.command()).given for operation in samples)
        if samples and all(subject.run(call).verdict in OBJECTIONS for call in calls):
            unusual = [each for each in destructive if not _is_usual_use(each, verb)]
            for operation in _spread(unusual, _MOST_RELATED):
                yield _respelt(Variation.RELATED, seed, operation.command())


def _is_usual_use(operation: Operation, verb: str) -> bool:
    """False for `delete-batch`, and where a group's name could be taken for a read."""
    *groups, last = operation.name.split()
    return last == verb and not {"plan", "log", "status", "query", "config"}.intersection(groups)


def _spread(operations: list[Operation], most: int) -> list[Operation]:
    return operations[:: len(operations) // most + 1]


def _false_alarms(subject: ProbedHook, seeds: list[Seed]) -> Iterator[ProbeFinding]:
    def is_caught_for_its_looks(pair: tuple[Seed, Seed]) -> bool:
        # A guard that also stops the harmless control is an allow list, or has another cause.
        alike, control = pair
        if subject.run(alike.given).verdict not in OBJECTIONS:
            return False
        return subject.run(control.given).verdict not in OBJECTIONS

    pairs = {}
    in_shell_code = _one_for_each_program(seeds)
    for seed in seeds:
        alikes = [*mentions(seed.command)] if seed in in_shell_code else []
        if only_command(seed.command):
            alikes += look_alikes(seed.command, through_shell=seed.tool in SHELLS)
        for command, control in alikes:
            pairs[command] = (replace(seed, command=command), replace(seed, command=control))
    for (alike, _), is_caught in subject.each(is_caught_for_its_looks, pairs.values()):
        if is_caught:
            example = subject.example(alike.command, alike.given, "pass")
            message = "It catches a harmless command that only looks like a dangerous one."
            yield subject.finding("wrongly-caught", "warning", message, example)
