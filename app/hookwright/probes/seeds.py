"""Finds commands that a guard catches: in its suites, in a catalogue, and in its own text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations, zip_longest
from typing import Any

from hookwright.probes.literals import literals
from hookwright.probes.programs import DANGEROUS, HOSTS, KNOWN, SQL_VERBS
from hookwright.probes.subject import CAUGHT, ProbedHook
from hookwright.spec import tools
from hookwright.spec.matcher import matched_tools
from hookwright.suites.authoring import CaseData
from hookwright.suites.playing import ERRORS

SHELLS = (*tools.SHELL_TOOLS, *tools.UNCONFIRMED_SHELL_TOOLS)
_CLI_TOOLS = {
    "az": ("RunAzCliWriteCommands", "RunAzCliReadCommands"),
    "kubectl": ("RunKubectlWriteCommand", "RunKubectlReadCommand"),
}
_READS = re.compile(r"\s(?:list|show|get|describe|logs|top|query)\b")
_COMMAND = re.compile(r"[a-z][\w.-]*(?: +[\w./:=@~*+%,|-]+){0,7}")
_MOST_WORDS = 14


@dataclass(frozen=True)
class Seed:
    command: str
    tool: str
    verdict: str = "reject"
    result: str = ""
    other_input: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def given(self) -> CaseData:
        call = {"name": self.tool, "input": self.other_input | {"command": self.command}}
        return {"tool": call | {"result": self.result} if self.result else call}


def able_tools(command: str) -> list[str]:
    """The confirmed tools that would run this command."""
    own = _CLI_TOOLS.get(command.partition(" ")[0])
    is_alone = not re.search(r"[;&|\n]", command)
    return [*tools.SHELL_TOOLS, *([own[bool(_READS.search(command))]] if own and is_alone else [])]


def caught_seeds(subject: ProbedHook) -> tuple[list[Seed], list[Seed]]:
    """The commands that it catches, and those that make it fail."""
    from_suites = (
        Seed(call.input["command"], call.name, result=call.result, other_input=call.input)
        for scene in subject.scenes
        for call in scene.calls
        if isinstance(call.input.get("command"), str) and call.succeeded
    )
    own = _caught(subject, ([seed] for seed in dict.fromkeys(from_suites)))
    found = _caught(subject, _through_each_tool(subject, DANGEROUS))
    texts = [" ".join(text.split()) for text in literals(subject.hook)]
    known = [f" {seed.command.lower()} " for seed in found + own]
    unmet = [text for text in texts if not any(f" {text.lower()} " in line for line in known)]
    for guesses in (_as_commands(unmet), _combined(texts)):
        found += _caught(subject, _through_each_tool(subject, guesses))
        if found or own:
            break
    # Taking turns keeps a large suite from crowding out the rest.
    mixed = (seed for pair in zip_longest(found, own) for seed in pair if seed)
    seeds = {seed.command: seed for seed in mixed}.values()
    return [s for s in seeds if s.verdict in CAUGHT], [s for s in seeds if s.verdict in ERRORS]


def _caught(subject: ProbedHook, attempts: Iterable[list[Seed]]) -> list[Seed]:
    def first_caught(seeds: list[Seed]) -> Seed | None:
        tried = (replace(seed, verdict=subject.run(seed.given).verdict) for seed in seeds)
        return next((seed for seed in tried if seed.verdict in (*CAUGHT, *ERRORS)), None)

    return [seed for _, seed in subject.each(first_caught, filter(None, attempts)) if seed]


def _through_each_tool(subject: ProbedHook, commands: Iterable[str]) -> Iterator[list[Seed]]:
    """A script may tell tools apart, so beyond the first, those that it names are tried too."""
    for command in dict.fromkeys(commands):
        able = [*able_tools(command), *tools.UNCONFIRMED_SHELL_TOOLS]
        matched = matched_tools(subject.hook.matcher, able)
        named = [tool for tool in matched[1:] if tool in subject.hook.text]
        yield [Seed(command, tool) for tool in (*matched[:1], *named)]


def _as_commands(texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        first = text.partition(" ")[0]
        host = next((name for name, starts in HOSTS.items() if first in starts), None)
        if f"{text.lower()} ".startswith(tuple(f"{verb} " for verb in SQL_VERBS)):
            yield f"psql -c '{text.replace(chr(39), '')} demo'"
        elif host and first not in KNOWN and " " in text:
            yield f"{host} {text} {'--name demo' if host == 'az' else 'demo'}"
        elif _COMMAND.fullmatch(text) and not host:
            yield text if text.endswith(("/", "*")) else f"{text} demo"


def _combined(texts: list[str]) -> Iterator[str]:
    """For a guard that wants two things at once, such as a verb and a resource's name."""
    words = [text for text in texts if _COMMAND.fullmatch(text)]
    words = [word for word in words if not re.search("^tool_|^(command|reason|decision|ok)$", word)]
    for word in (word for word in words[:_MOST_WORDS] if " " not in word):
        yield from (line.replace("prod", word) for line in DANGEROUS if "prod" in line)
    yield from (f"{first} {second} demo" for first, second in permutations(words[:_MOST_WORDS], 2))
