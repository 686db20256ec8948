"""One hook under probe. A trial is written as a case, so a finding's case is what really ran."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from hookwright.probes.findings import ProbeExample, ProbeFinding, Severity
from hookwright.simulation.lineup import MAIN_AGENT, line_up
from hookwright.simulation.steps import HookRun
from hookwright.simulation.workers import Workers
from hookwright.spec.document import Hook
from hookwright.suites.authoring import CaseData
from hookwright.suites.cases import SuitePlan
from hookwright.suites.playing import Play, play
from hookwright.suites.reading import scene_of

Item = TypeVar("Item")
Result = TypeVar("Result")

CAUGHT = ("reject", "ask")
_SECONDS_A_BATCH = 15
_FEWEST_TRIALS, _MOST_TRIALS, _MOST_MODEL_TRIALS = 12, 2000, 60


class ProbedHook:
    def __init__(self, hook: Hook, plan: SuitePlan, bench: Workers) -> None:
        self.hook, self.bench = hook, bench
        # Nothing says that two fragments share an agent, so one must not cover for another.
        beside = (each.document for each in plan.hooks)
        documents = [d for d in dict.fromkeys(beside) if d is hook.document or not d.is_fragment]
        agents = [d for d in documents if d.kind == "ExtendedAgent" and not d.is_fragment]
        own = MAIN_AGENT if hook.is_agent_level else hook.document.name
        agent = own if len(agents) > 1 else None
        switches = {hook.id: True} if hook.is_on_demand else {}
        # Of two agents with one name the last is used, so this hook's own goes last.
        documents.sort(key=lambda d: d is hook.document and d in agents)
        self.lineup = line_up(documents, agent, switches=switches)
        self._setting = {k: v for k, v in (("agent", agent), ("activate", [*switches])) if v}
        self.scenes = [case.scene for case in plan.cases if hook in case.lineup.hooks]
        self.seconds: list[float] = []  # of each run
        self.left_out = 0
        self.doubts: dict[str, None] = {}

    def play(self, given: CaseData, hooks: Iterable[Hook] | None = None) -> Play:
        """With this hook alone, unless others are named."""
        lineup = replace(self.lineup, hooks=(self.hook,) if hooks is None else tuple(hooks))
        played = play(scene_of(given), lineup, self.bench.runner)
        if hooks is None:
            self.seconds += [run.trace.seconds for run in played.runs if run.trace]
        return played

    def run(self, given: CaseData) -> HookRun:
        run = self.play(given).runs[0]
        if run.verdict == "undecided":
            self.doubts[run.reason] = None
        return run

    def each(
        self, work: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[tuple[Item, Result]]:
        """In order, and for as many items as a hook of this speed allows."""
        listed = list(items)
        typical = self.seconds[0] if self.seconds else 0
        most = _MOST_TRIALS if self.hook.is_command or not typical else _MOST_MODEL_TRIALS
        affordable = int(_SECONDS_A_BATCH * self.bench.workers / max(typical, 0.001))
        chosen = listed[: min(max(affordable, _FEWEST_TRIALS), most)]
        self.left_out += len(listed) - len(chosen)
        done = dict(self.bench.each(lambda i: (i, work(chosen[i])), range(len(chosen))))
        return [(item, done[index]) for index, item in enumerate(chosen)]

    def example(self, text: str, given: CaseData, expect: str | dict[str, Any]) -> ProbeExample:
        """`expect` may be just this hook's verdict, which holds beside any other hooks."""
        expected = {"verdicts": {self.hook.id: expect}} if isinstance(expect, str) else expect
        name = {"name": " ".join(text.split("\n"))[:120]}
        return ProbeExample(text, name | self._setting | given | {"expect": expected})

    def finding(
        self, kind: str, severity: Severity, message: str, *examples: ProbeExample
    ) -> ProbeFinding:
        return ProbeFinding(kind, severity, self.hook, message, examples)
