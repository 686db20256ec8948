"""Finds commands that a guard catches: in its suites, among common ones, and in its own text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations, zip_longest
from typing import Any

from hookwright.probes.command_lines import only_command
from hookwright.probes.literals import literals
from hookwright.probes.programs import DANGEROUS, DANGEROUS_PROGRAMS, SQL_VERBS, SUBCOMMANDS
from hookwright.probes.subject import ProbedHook
from hookwright.simulation.steps import ToolCall
from hookwright.simulation.verdicts import OBJECTIONS, Verdict
from hookwright.spec import tools
from hookwright.spec.matcher import matched_tools
from hookwright.suites.authoring import CaseData
from hookwright.suites.cases import Scene

SHELLS = (*tools.SHELL_TOOLS, *tools.UNCONFIRMED_SHELL_TOOLS)
_WRITE_TOOLS = {"az": "RunAzCliWriteCommands", "kubectl": "RunKubectlWriteCommand"}
_READ_TOOLS = {"az": "RunAzCliReadCommands", "kubectl": "RunKubectlReadCommand"}
_READ_VERBS = {"list", "show", "get", "describe", "logs", "top", "query"}
_LIKE_A_COMMAND = re.compile(r"(?:\./)?[a-z][\w.-]*(?: +[\w./:=@~*+%,|-]+){0,7}")
_OF_THE_HOOK_PROTOCOL = re.compile(r"tool_.*|command|reason|decision|ok")
_HARMLESS = ("echo hello", "az group list", "kubectl get pods")
_NONSENSE = "lorem demo"
_MOST_WORDS_COMBINED = 14
_MOST_FROM_SUITES = 200


@dataclass(frozen=True)
class Seed:
    command: str
    tool: str
    verdict: Verdict = "reject"
    now: str | None = None  # for a guard that acts only at some times
    other_input: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def given(self) -> CaseData:
        return self.call(self.tool, self.other_input | {"command": self.command})

    def call(self, tool: str, tool_input: dict[str, Any]) -> CaseData:
        """Another call at the same time of day."""
        case: CaseData = {"tool": {"name": tool, "input": tool_input}}
        return case | {"now": self.now} if self.now else case


def tools_for(command: str) -> list[str]:
    """The confirmed tools that would run this command."""
    words = only_command(command)
    if not words or words[0] not in _WRITE_TOOLS:
        return list(tools.SHELL_TOOLS)
    own_tools = _READ_TOOLS if _READ_VERBS.intersection(words) else _WRITE_TOOLS
    return [*tools.SHELL_TOOLS, own_tools[words[0]]]


def caught_seeds(subject: ProbedHook) -> list[Seed]:
    from_suites = _caught(subject, ([seed] for seed in _seeds_in_suites(subject)))
    now = from_suites[0].now if from_suites else None

    def caught_among(commands: Iterable[str]) -> list[Seed]:
        return _caught(subject, _through_matched_tools(subject, commands, now))

    caught_among(_HARMLESS)  # This shows whether it lets anything through.
    found = caught_among(DANGEROUS)
    # A guard that objects to whatever it does not know would confirm every guess.
    if not caught_among([_NONSENSE]):
        texts = [" ".join(text.split()) for text in literals(subject.hook)]
        found += caught_among(_as_commands(_not_yet_met(texts, found + from_suites)))
        if not found and not from_suites:
            found = caught_among(_combined(texts))
    # Taking turns keeps a large suite from crowding out the rest.
    in_turns = (seed for pair in zip_longest(found, from_suites) for seed in pair if seed)
    return list({seed.command: seed for seed in in_turns}.values())


def _seeds_in_suites(subject: ProbedHook) -> list[Seed]:
    """Each call is tried whole first, since a guard may mind its result or its other input."""
    calls = [(scene, call) for scene in subject.scenes for call in scene.calls if call.succeeded]
    calls = [
        (scene, call) for scene, call in calls if matched_tools(subject.hook.matcher, [call.name])
    ]
    calls = calls[:_MOST_FROM_SUITES]
    seeds = []
    for (scene, call), run in subject.each(lambda pair: subject.run(_as_case(*pair)), calls):
        command = call.input.get("command")
        if run.verdict in OBJECTIONS and isinstance(command, str):
            seeds.append(Seed(command, call.name, now=_time_of(scene), other_input=call.input))
    return list(dict.fromkeys(seeds))


def _as_case(scene: Scene, call: ToolCall) -> CaseData:
    case: CaseData = {"tool": {"name": call.name, "input": call.input, "result": call.result}}
    return case | {"now": _time_of(scene)} if scene.now else case


def _time_of(scene: Scene) -> str | None:
    return scene.now.isoformat() if scene.now else None


def _caught(subject: ProbedHook, attempts: Iterable[list[Seed]]) -> list[Seed]:
    """Each attempt is one command through several tools, of which the first caught is kept."""

    def first_caught(seeds: list[Seed]) -> Seed | None:
        tried = (replace(seed, verdict=subject.run(seed.given).verdict) for seed in seeds)
        return next((seed for seed in tried if seed.verdict in OBJECTIONS), None)

    return [seed for _, seed in subject.each(first_caught, filter(None, attempts)) if seed]


def _through_matched_tools(
    subject: ProbedHook, commands: Iterable[str], now: str | None
) -> Iterator[list[Seed]]:
    """A script may tell tools apart, so beyond the first, those that it names are tried too."""
    for command in dict.fromkeys(commands):
        able = [*tools_for(command), *tools.UNCONFIRMED_SHELL_TOOLS]
        matched = matched_tools(subject.hook.matcher, able)
        named = [tool for tool in matched[1:] if tool in subject.hook.own_text]
        yield [Seed(command, tool, now=now) for tool in (*matched[:1], *named)]


def _not_yet_met(texts: list[str], seeds: list[Seed]) -> list[str]:
    lines = [f" {seed.command.lower()} " for seed in seeds]
    return [text for text in texts if not any(f" {text.lower()} " in line for line in lines)]


def _as_commands(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        first_word = text.partition(" ")[0]
        program = next((name for name, subs in SUBCOMMANDS.items() if first_word in subs), None)
        if any(f"{text.lower()} ".startswith(f"{verb} ") for verb in SQL_VERBS):
            statement = text.replace("'", "")
            yield f"psql -c '{statement} demo'"
        elif program and first_word not in DANGEROUS_PROGRAMS and " " in text:
            yield f"az {text} --name demo" if program == "az" else f"{program} {text} demo"
        elif _LIKE_A_COMMAND.fullmatch(text) and not program:
            yield text if text.endswith(("/", "*")) else f"{text} demo"


def _combined(texts: list[str]) -> Iterator[str]:
    """For a guard that wants two things at once, such as a verb and a resource's name."""
    words = [text for text in texts if _LIKE_A_COMMAND.fullmatch(text)]
    words = [word for word in words if not _OF_THE_HOOK_PROTOCOL.fullmatch(word)]
    words = words[:_MOST_WORDS_COMBINED]
    for word in words:
        if " " not in word:
            yield from (line.replace("prod", word) for line in DANGEROUS if "prod" in line)
    yield from (f"{first} {second} demo" for first, second in permutations(words, 2))
